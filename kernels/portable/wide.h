// Signed 64-bit integers as two words, the low one in x: GLSL ES has no such type, and OpenCL's embedded
// profile need not. Every integer dtype fits, so one program serves each width.

FUNCTION uint2 wide(uint low, uint high) {
  uint2 number;
  number.x = low;
  number.y = high;
  return number;
}

// `sign_bit` is 0 for an unsigned dtype.
FUNCTION uint2 widen(uint bits, uint sign_bit) {
  return wide((bits ^ sign_bit) - sign_bit, (bits & sign_bit) != 0u ? 0xffffffffu : 0u);
}

#if src_bytes == 8
#define WIDEN_SRC(bits, sign_bit) (bits)
#else
#define WIDEN_SRC(bits, sign_bit) widen(bits, sign_bit)
#endif

#if dst_bytes == 8
#define NARROW_DST(number) (number)
#else
#define NARROW_DST(number) (number).x
#endif

#ifdef GL_ES
uint mul_hi(uint a, uint b) {
  uint high, low;
  umulExtended(a, b, high, low);
  return high;
}
#endif

FUNCTION bool is_negative(uint2 a) { return a.y >= 0x80000000u; }
FUNCTION bool unsigned_less(uint2 a, uint2 b) { return a.y == b.y ? a.x < b.x : a.y < b.y; }
FUNCTION bool wide_less(uint2 a, uint2 b) {
  return is_negative(a) == is_negative(b) ? unsigned_less(a, b) : is_negative(a);
}
FUNCTION uint2 wide_min(uint2 a, uint2 b) { return wide_less(b, a) ? b : a; }
FUNCTION uint2 wide_max(uint2 a, uint2 b) { return wide_less(a, b) ? b : a; }

// Carries come from the top bits, not from a comparison: once that is vectorized, Oclgrind 21.10 takes true as 255.
FUNCTION uint carry_of(uint a, uint b, uint sum) { return ((a & b) | ((a | b) & ~sum)) >> 31; }

FUNCTION uint2 wide_add(uint2 a, uint2 b) {
  uint low = a.x + b.x;
  return wide(low, a.y + b.y + carry_of(a.x, b.x, low));
}
FUNCTION uint2 wide_subtract(uint2 a, uint2 b) {
  uint low = a.x - b.x;
  return wide(low, a.y - b.y - carry_of(low, b.x, a.x));
}
FUNCTION uint2 wide_negate(uint2 a) { return wide_subtract(wide(0u, 0u), a); }
FUNCTION uint2 wide_abs(uint2 a) { return is_negative(a) ? wide_negate(a) : a; }
FUNCTION uint2 wide_multiply(uint2 a, uint2 b) {
  return wide(a.x * b.x, mul_hi(a.x, b.x) + a.x * b.y + a.y * b.x);
}

// Toward zero. A divisor of zero gives some number, and no trap.
FUNCTION uint2 wide_divide(uint2 a, uint2 b) {
  uint2 bits = wide_abs(a), divisor = wide_abs(b), rest = wide(0u, 0u);
  if (bits.y == 0u && divisor.y == 0u) {
    bits.x /= max(divisor.x, 1u);
  } else {
    // The dividend's bits leave at the top as the quotient's come in at the bottom.
    for (int turn = 0; turn < 64; ++turn) {
      rest = wide_add(rest, rest);
      rest.x |= bits.y >> 31;
      bits = wide_add(bits, bits);
      if (unsigned_less(rest, divisor)) continue;
      rest = wide_subtract(rest, divisor);
      bits.x |= 1u;
    }
  }
  return is_negative(a) != is_negative(b) ? wide_negate(bits) : bits;
}

// Rounds once: what is shifted out sticks in the last bit, which lies below the one that decides a tie.
FUNCTION float wide_to_float(uint2 a) {
  uint2 size = wide_abs(a);
  float factor = is_negative(a) ? -1.0f : 1.0f;
  while (size.y != 0u) {
    // mul_hi shifts right by 4. Two plain shifts would compile to a funnel shift, which Oclgrind lacks.
    size = wide(mul_hi(size.x, 1u << 28) | (size.y << 28) | ((size.x & 15u) != 0u ? 1u : 0u), size.y >> 4);
    factor *= 16.0f;
  }
  return CAST(float, size.x) * factor;
}

// Toward zero, saturating. NaN gives 0.
FUNCTION uint2 float_to_wide(float x) {
  uint size_bits = as_uint(x) & 0x7fffffffu;
  bool negative = size_bits != as_uint(x);
  if (size_bits > 0x7f800000u) return wide(0u, 0u);
  if (size_bits >= 0x5f000000u) return negative ? wide(0u, 0x80000000u) : wide(0xffffffffu, 0x7fffffffu);
  float size = as_float(size_bits);
  // The factor is 2^-32.
  uint high = CAST(uint, size * as_float(0x2f800000u));
  uint2 whole = wide(CAST(uint, size - CAST(float, high) * 4294967296.0f), high);
  return negative ? wide_negate(whole) : whole;
}
