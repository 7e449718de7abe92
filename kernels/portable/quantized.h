// A division may be 2.5 ULP off even by a power of two, which would break ties either way. The product with
// that power's reciprocal is exact.
FUNCTION float divided(float x, float divisor) {
  uint bits = as_uint(divisor);
  bool is_power_of_two = (bits & 0x807fffffu) == 0u && bits != 0u && bits < 0x7f000000u;
  float product = x * as_float(0x7f000000u - bits), quotient = x / divisor;
  return is_power_of_two ? product : quotient;
}

// The stored integer, of `bytes` bytes. `sign_bit` is 0 if it is unsigned.
FUNCTION uint quantized(float x, float scale, int zero, uint sign_bit, int bytes) {
  int least = -CAST(int, sign_bit), most = least + (1 << (8 * bytes)) - 1;
  float steps = divided(x, scale);
  steps = clamp(isnan(steps) ? 0.0f : steps, CAST(float, least - zero), CAST(float, most - zero));
  return CAST(uint, CAST(int, round_even(steps)) + zero);
}
