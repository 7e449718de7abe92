// softmax and log_softmax, or with LAYER_NORM that, along dense rows.
#include "team.h"

#include "normalized.h"
#include "softmax.h"

#define STORE_STRETCH(start)                                                                           \
  UNROLLED(k, HELD / 4) {                                                                              \
    const int first = dst_offset + row * length;                                                       \
    uint bits[4];                                                                                      \
    UNROLLED(lane, 4) bits[lane] = from_float(values[4 * k + lane], SRC_BYTES);                        \
    if (IS_ALIGNED) {                                                                                  \
      if (PLACE(start, 4 * k) < length) store_quad(dst, first + PLACE(start, 4 * k), SRC_BYTES, bits); \
    } else {                                                                                           \
      UNROLLED(lane, 4) {                                                                              \
        const int place = PLACE(start, 4 * k + lane);                                                  \
        if (place < length) store_one(dst, first + place, SRC_BYTES, bits[lane]);                      \
      }                                                                                                \
    }                                                                                                  \
  }

#if LAYER_NORM
KERNEL normalize_rows(OUTPUT(dst), INPUT(src), ROWS, INPUT(scale), INPUT(bias), int has_bias, float epsilon) {
  FIND_ROW;
  float values[HELD];
  float sum = 0;
  FOR_EACH_STRETCH(start) {
    LOAD_SRC(start)
    FILL_PAST_END(start, 0.0f);
    sum = over_held(values, sum, false);
  }
  const float mean = over_team(sum, false, team, partials) / length;

  float squares = 0;
  FOR_EACH_STRETCH(start) {
    if (IS_LONG) LOAD_SRC(start)
    UNROLLED(i, HELD) {
      if (IS_IN_ROW(start, i)) squares += (values[i] - mean) * (values[i] - mean);
    }
  }
  const float variance = over_team(squares, false, team, partials) / length;

  if (own_row >= rows) return;
  FOR_EACH_STRETCH(start) {
    if (IS_LONG) LOAD_SRC(start)
    float list[HELD];
    LOAD_STRETCH(scale, scale_offset, start, list)
    UNROLLED(i, HELD) values[i] = normalized(values[i], mean, variance, epsilon) * list[i];
    if (has_bias) {
      LOAD_STRETCH(bias, bias_offset, start, list)
      UNROLLED(i, HELD) values[i] += list[i];
    }
    STORE_STRETCH(start)
  }
}

#else
KERNEL normalize_rows(OUTPUT(dst), INPUT(src), ROWS) {
  FIND_ROW;
  float values[HELD];
  float maximum = -INFINITY;
  FOR_EACH_STRETCH(start) {
    LOAD_SRC(start)
    FILL_PAST_END(start, -INFINITY);
    maximum = over_held(values, maximum, true);
  }
  maximum = over_team(maximum, true, team, partials);

  float sum = 0;
  FOR_EACH_STRETCH(start) {
    if (IS_LONG) {
      LOAD_SRC(start)
      FILL_PAST_END(start, -INFINITY);
    }
    UNROLLED(i, HELD) {
      const float term = exp_below(values[i], maximum);
      sum += term;
      if (!LOGARITHM) values[i] = term;
    }
  }
  sum = over_team(sum, false, team, partials);

  if (own_row >= rows) return;
  FOR_EACH_STRETCH(start) {
    if (IS_LONG) LOAD_SRC(start)
    if (!LOGARITHM && IS_LONG) UNROLLED(i, HELD) values[i] = exp_below(values[i], maximum);
    UNROLLED(i, HELD) values[i] = LOGARITHM ? (values[i] - maximum) - log(sum) : values[i] / sum;
    STORE_STRETCH(start)
  }
}
#endif
