// The exact a + b, rounded once. Two of one sign can overflow an int, but their magnitudes fit in a uint.
FUNCTION float sum_as_float(int a, int b) {
  if ((a < 0) != (b < 0)) return CAST(float, a + b);
  uint wrapped = CAST(uint, a) + CAST(uint, b);
  return a < 0 ? -CAST(float, 0u - wrapped) : CAST(float, wrapped);
}

// An integer sum and its bias as an 8-bit type that begins at `lowest`.
FUNCTION int requantize(int total, int bias_term, float multiplier, int zero, int lowest) {
  float least = CAST(float, lowest - zero);
  return CAST(int, round_even(clamp(sum_as_float(total, bias_term) * multiplier, least, least + 255.0f))) + zero;
}
