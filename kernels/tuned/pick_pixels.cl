// pad, and resize with mode=nearest: each output pixel is one input pixel, or the filler.
#include "pixels.h"

#include "nearest.h"
#include "padded.h"

KERNEL pick_pixels(IMAGES, int RESIZES_argument, int top, int left, int mode, uint filler, float origin_y,
                   float pitch_y, float origin_x, float pitch_x, int rounds_up, float shift) {
  FIND_PIXEL;
  const int from_x = RESIZES ? nearest(origin_x + x * pitch_x, width, rounds_up, shift) : padded(x - left, width, mode);
  uint bits[LANES];
  int held_y = -1;
  FOR_EACH_ROW {
    const int from_y =
        RESIZES ? nearest(origin_y + y * pitch_y, height, rounds_up, shift) : padded(y - top, height, mode);
    if (from_y < 0 || from_x < 0) {
      UNROLLED(lane, LANES) bits[lane] = filler;
    } else if (from_y != held_y) {
      LOAD_PIXEL(bits, from_y, from_x);
    }
    held_y = from_y;
    STORE_PIXEL(bits);
  }
}
