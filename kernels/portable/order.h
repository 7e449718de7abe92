// Elements of any dtype as unsigned keys in the order of their values, so that comparing depends on no float
// hardware. `sign_bit` is the sign bit (of the high word, for 8 bytes), or 0 if unsigned. `infinity` is the
// bits of +inf, or 0 for an integer. Every NaN ranks highest, and the two zeros tie.
FUNCTION uint order_key(uint bits, uint sign_bit, uint infinity) {
  if (infinity == 0u) return bits ^ sign_bit;
  uint magnitude = bits & ~sign_bit;
  if (magnitude > infinity) return 0xffffffffu;
  return magnitude == bits ? sign_bit + magnitude : sign_bit - magnitude;
}

#if src_bytes == 8
FUNCTION bool exceeds(uint2 a, uint2 b, uint sign_bit, uint infinity) {
  return a.y == b.y ? a.x > b.x : order_key(a.y, sign_bit, infinity) > order_key(b.y, sign_bit, infinity);
}
#else
FUNCTION bool exceeds(uint a, uint b, uint sign_bit, uint infinity) {
  return order_key(a, sign_bit, infinity) > order_key(b, sign_bit, infinity);
}
#endif
