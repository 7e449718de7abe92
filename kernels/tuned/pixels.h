// For operators that treat every channel of an image alike. A work-item goes down BAND output pixels in LANES
// channels, so it works out once where the inputs lie. The channels are `channel_groups` apart, which keeps
// neighbouring work-items close in either layout; with ADJACENT they are neighbours, which move four at a time.
#include "quads.h"

#define IMAGES                                                                                                       \
  OUTPUT(dst), STRIDES(dst), INPUT(src), STRIDES(src), int height, int width, int dst_height, int BAND_argument,     \
      int items, int channels, int channel_groups, int channels_last, DIVISOR(inner_extent), DIVISOR(middle_extent), \
      DIVISOR(outer_extent)

// Declares n, y, x and c[]. A lane past the last channel repeats an earlier one, and is not stored.
#define FIND_PIXEL                                                                                          \
  int n = get_global_id(0);                                                                                 \
  if (n >= items) return;                                                                                   \
  const int inner = PEEL(n, inner_extent), middle = PEEL(n, middle_extent), outer = PEEL(n, outer_extent); \
  const int group = channels_last ? inner : outer;                                                          \
  const int x = channels_last ? middle : inner;                                                             \
  int y = (channels_last ? outer : middle) * BAND;                                                          \
  int c[LANES];                                                                                             \
  UNROLLED(lane, LANES) c[lane] = CHANNEL(lane) < channels ? CHANNEL(lane) : CHANNEL(0)

#define FOR_EACH_ROW _Pragma("unroll 1") for (int row = 0; row < BAND && y < dst_height; ++row, ++y)
#define PIXEL(name, y, x) (name##_offset + n * name##_n + (y) * name##_y + (x) * name##_x)

#if ADJACENT
#define CHANNEL(lane) (4 * (group + (lane) / 4 * channel_groups) + (lane) % 4)
#define LOAD_PIXEL(bits, y, x) UNROLLED(k, LANES / 4) load_quad(src, PIXEL(src, y, x) + c[4 * k], BYTES, bits + 4 * k)
#define STORE_PIXEL(bits) \
  UNROLLED(k, LANES / 4) if (CHANNEL(4 * k) < channels) store_quad(dst, PIXEL(dst, y, x) + c[4 * k], BYTES, bits + 4 * k)
#else
#define CHANNEL(lane) (group + (lane) * channel_groups)
#define LOAD_PIXEL(bits, y, x) UNROLLED(lane, LANES) bits[lane] = load_one(src, PIXEL(src, y, x) + c[lane] * src_c, BYTES)
#define STORE_PIXEL(bits) \
  UNROLLED(lane, LANES) if (CHANNEL(lane) < channels) store_one(dst, PIXEL(dst, y, x) + c[lane] * dst_c, BYTES, bits[lane])
#endif
