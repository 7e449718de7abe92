// A sum of products of src and weights with an optional bias, float or quantized:
//   total_t total = SUM_START(channel);
//   total = SUM_ADD(total, x, w);
//   dst_store(i, SUM_RESULT(total, channel));

#define BIAS(channel) (bias_shape[0] != 0 ? bias(channel) : CAST(bias_t, 0))

#if dst_is_float

#define total_t sum_t
#define SUM_START(channel) CAST(sum_t, BIAS(channel))
#define SUM_ADD(total, x, w) multiply_add(x, w, total)
#define SUM_RESULT(total, channel) CAST(float, total)

#else

// The exact a + b, rounded once. Two of one sign can overflow an int, but their magnitudes fit in a uint.
FUNCTION float sum_as_float(int a, int b) {
  if ((a < 0) != (b < 0)) return CAST(float, a + b);
  uint wrapped = CAST(uint, a) + CAST(uint, b);
  return a < 0 ? -CAST(float, 0u - wrapped) : CAST(float, wrapped);
}

FUNCTION int requantize(float scaled, int zero) {
  float lowest = CAST(float, DST_LOWEST - zero);
  return CAST(int, round_even(clamp(scaled, lowest, lowest + 255.0f))) + zero;
}

#define total_t int
#define SUM_START(channel) 0
#define SUM_ADD(total, x, w) \
  (total + (CAST(int, x) - CAST(int, src_zero)) * (CAST(int, w) - CAST(int, weights_zero)))
#define SUM_RESULT(total, channel) \
  CAST(dst_t, requantize(sum_as_float(total, BIAS(channel)) * multipliers(channel), CAST(int, dst_zero)))

#endif
