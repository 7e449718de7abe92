// avg_pool over height and width, with no dilation.
#include "pixels.h"

// The divisor counts the taps from `least` up to `end`: those of the image, or with count_pad of its pads too.
KERNEL avg_pool_pixels(IMAGES, int kernel_h, int stride_h, int pad_top, int least_y, int end_y, int kernel_w,
                       int stride_w, int pad_left, int least_x, int end_x) {
  FIND_PIXEL;
  const int top = y * stride_h - pad_top, left = x * stride_w - pad_left;
  const int first_x = max(left, 0), last_x = min(left + kernel_w, width) - 1;
  const int taps = max(min(top + kernel_h, height) - max(top, 0), 0) * max(last_x + 1 - first_x, 0);
  float sums[LANES] = {0};
  uint bits[LANES];
  int from_y = max(top, 0), from_x = first_x;
#pragma unroll 2
  for (int tap = 0; tap < taps; ++tap) {
    LOAD_PIXEL(bits, from_y, from_x);
    UNROLLED(lane, LANES) sums[lane] += to_float(bits[lane], BYTES);
    from_y += from_x == last_x;
    from_x = from_x == last_x ? first_x : from_x + 1;
  }
  const float divisor = (float)(min(top + kernel_h, end_y) - max(top, least_y)) *
                        (float)(min(left + kernel_w, end_x) - max(left, least_x));
  UNROLLED(lane, LANES) bits[lane] = from_float(sums[lane] / divisor, BYTES);
  STORE_PIXEL(bits);
}
