// A sum of products of src and weights with an optional bias, float or quantized:
//   total_t total = SUM_START(channel);
//   total = SUM_ADD(total, x, w);
//   dst_store(i, SUM_RESULT(total, channel));

#include "requantize.h"

#ifndef BIAS
#define BIAS(channel) (bias_shape[0] != 0 ? bias(channel) : CAST(bias_t, 0))
#endif

#if dst_is_float

#define SRC_ZERO 0.0f
#define total_t sum_t
#define SUM_START(channel) CAST(sum_t, BIAS(channel))
#define SUM_ADD(total, x, w) multiply_add(x, w, total)
#define SUM_RESULT(total, channel) CAST(float, total)

#else

#define SRC_ZERO CAST(src_t, src_zero)
#define total_t int
#define SUM_START(channel) 0
#define SUM_ADD(total, x, w) \
  (total + (CAST(int, x) - CAST(int, src_zero)) * (CAST(int, w) - CAST(int, weights_zero)))
#if dst_bytes == 4
// raw=1.
#define SUM_RESULT(total, channel) total
#else
#define SUM_RESULT(total, channel) \
  CAST(dst_t, requantize(total, BIAS(channel), multipliers(channel), CAST(int, dst_zero), DST_LOWEST))
#endif

#endif
