// pad, and resize with mode=nearest: each output pixel is one input pixel, or the filler.
#include "pixels.h"

#include "nearest.h"
#include "padded.h"

KERNEL pick_pixels(IMAGES, int resizes, int top, int left, int mode, uint filler, float origin_y, float pitch_y,
                   float origin_x, float pitch_x, int rounds_up, float shift) {
  FIND_PIXEL;
  const int from_y = resizes ? nearest(origin_y + y * pitch_y, height, rounds_up, shift) : padded(y - top, height, mode);
  const int from_x = resizes ? nearest(origin_x + x * pitch_x, width, rounds_up, shift) : padded(x - left, width, mode);
  uint bits[LANES];
  LOAD_PIXEL(bits, max(from_y, 0), max(from_x, 0));
  UNROLLED(lane, LANES) bits[lane] = from_y < 0 || from_x < 0 ? filler : bits[lane];
  STORE_PIXEL(bits);
}
