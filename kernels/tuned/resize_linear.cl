// resize with mode=linear over height and width, with no antialiasing.
#include "pixels.h"

typedef struct {
  int first, second;
  float weight;
} Taps;

// At a whole position both taps are the same, so that a neighbour with no weight is never read.
FUNCTION Taps taps_at(float position, int extent) {
  return (Taps){clamp((int)floor(position), 0, extent - 1), clamp((int)ceil(position), 0, extent - 1),
                position - floor(position)};
}

FUNCTION float blended(float first, float second, Taps taps) {
  return (1.0f - taps.weight) * first + taps.weight * second;
}

#define BLEND_ROW(values, y)                                                                                        \
  {                                                                                                                 \
    uint left[LANES], right[LANES];                                                                                 \
    LOAD_PIXEL(left, y, across.first);                                                                              \
    LOAD_PIXEL(right, y, across.second);                                                                            \
    UNROLLED(lane, LANES) values[lane] = blended(to_float(left[lane], BYTES), to_float(right[lane], BYTES), across); \
  }

// Two input rows are held, blended along x, for as long as the output rows need them.
KERNEL resize_linear(IMAGES, float origin_y, float pitch_y, float origin_x, float pitch_x) {
  FIND_PIXEL;
  const Taps across = taps_at(origin_x + x * pitch_x, width);
  float upper[LANES], lower[LANES];
  Taps held = {-1, -1};
  FOR_EACH_ROW {
    const Taps down = taps_at(origin_y + y * pitch_y, height);
    if (down.first == held.second) {
      UNROLLED(lane, LANES) upper[lane] = lower[lane];
    } else if (down.first != held.first) {
      BLEND_ROW(upper, down.first)
    }
    if (down.second != held.second) BLEND_ROW(lower, down.second)
    held = down;
    uint bits[LANES];
    UNROLLED(lane, LANES) bits[lane] = from_float(blended(upper[lane], lower[lane], down), BYTES);
    STORE_PIXEL(bits);
  }
}
