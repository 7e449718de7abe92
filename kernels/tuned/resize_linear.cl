// resize with mode=linear over height and width, with no antialiasing.
#include "pixels.h"

KERNEL resize_linear(IMAGES, float origin_y, float pitch_y, float origin_x, float pitch_x) {
  FIND_PIXEL;
  // At a whole position both taps are the same, so that a neighbour with no weight is never read.
  const float at_y = origin_y + y * pitch_y, at_x = origin_x + x * pitch_x;
  const int ys[2] = {clamp((int)floor(at_y), 0, height - 1), clamp((int)ceil(at_y), 0, height - 1)};
  const int xs[2] = {clamp((int)floor(at_x), 0, width - 1), clamp((int)ceil(at_x), 0, width - 1)};
  const float down = at_y - floor(at_y), across = at_x - floor(at_x);

  uint bits[4][LANES];
  UNROLLED(tap, 4) LOAD_PIXEL(bits[tap], ys[tap / 2], xs[tap % 2]);
  float sums[LANES] = {0};
  UNROLLED(tap, 4) {
    const float weight = (tap / 2 ? down : 1.0f - down) * (tap % 2 ? across : 1.0f - across);
    UNROLLED(lane, LANES) sums[lane] += weight * to_float(bits[tap][lane], BYTES);
  }
  UNROLLED(lane, LANES) bits[0][lane] = from_float(sums[lane], BYTES);
  STORE_PIXEL(bits[0]);
}
