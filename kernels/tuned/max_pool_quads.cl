// max_pool with windows of up to 3x3. A work-item has one window in four channels, and starts all of its loads
// before it compares. With ADJACENT the channels are neighbours that one access moves; without it they are
// `channel_groups` apart, so that neighbouring work-items stay close in either layout.
#include "streaming.h"

#define SIDE 3

#define RANK_OF(bits) (ELEMENT_BYTES == 1 ? (float)((bits) ^ sign_bit) : to_float(bits, ELEMENT_BYTES))

#if ELEMENT_BYTES == 1
typedef uchar4 element4;
#elif ELEMENT_BYTES == 2
typedef ushort4 element4;
#else
typedef uint4 element4;
#endif

typedef union {
  element4 whole;
  element lane[4];
} Quad;

#define TENSOR(type, name) __global type* restrict name, int name##_offset, int name##_n, int name##_c, int name##_y, int name##_x
#define AT(name, c, y, x) (name##_offset + n * name##_n + (c) * name##_c + (y) * name##_y + (x) * name##_x)

KERNEL max_pool_quads(TENSOR(element, dst), TENSOR(uint, indices), TENSOR(const element, src),
                      uint counted_offset, uint counted_n, uint counted_c, uint counted_y, uint counted_x,
                      int height, int width, int kernel_h, int kernel_w, int stride_h, int stride_w,
                      int dilation_h, int dilation_w, int first_top, int first_left, uint sign_bit,
                      int items, int channels, int channel_groups, int channels_last,
                      DIVISOR(inner_extent), DIVISOR(middle_extent), DIVISOR(outer_extent)) {
  int n = get_global_id(0);
  if (n >= items) return;
  const int inner = PEEL(n, inner_extent), middle = PEEL(n, middle_extent), outer = PEEL(n, outer_extent);
  const int group = channels_last ? inner : outer;
  const int y = channels_last ? outer : middle, x = channels_last ? middle : inner;
  const int top = first_top + y * stride_h, left = first_left + x * stride_w;
  int c[4];
  // A lane past the last channel repeats the first.
  UNROLLED(lane, 4) c[lane] = ADJACENT ? 4 * group + lane : group + (group + lane * channel_groups < channels ? lane * channel_groups : 0);

#define HAS_TAP(ky, kx) \
  (ky < kernel_h && kx < kernel_w && inside(top + ky * dilation_h, height) && inside(left + kx * dilation_w, width))

  Quad taps[SIDE][SIDE];
  UNROLLED(ky, SIDE) UNROLLED(kx, SIDE) {
    if (!HAS_TAP(ky, kx)) continue;
    const int from = AT(src, 0, top + ky * dilation_h, left + kx * dilation_w);
#if ADJACENT
    taps[ky][kx].whole = *(__global const element4*)(src + from + c[0]);
#else
    UNROLLED(lane, 4) taps[ky][kx].lane[lane] = src[from + c[lane] * src_c];
#endif
  }

  // Backwards, so that the first of equals, and the first NaN, comes out on top.
  float highest[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
  uint winner[4] = {0};
  uint index[4] = {0};
  UNROLLED(up, SIDE) UNROLLED(back, SIDE) {
    const int ky = SIDE - 1 - up, kx = SIDE - 1 - back;
    if (!HAS_TAP(ky, kx)) continue;
    const uint tap_index = ky * dilation_h * counted_y + kx * dilation_w * counted_x;
    UNROLLED(lane, 4) {
      const element bits = taps[ky][kx].lane[lane];
      const float rank = RANK_OF(bits);
      const bool wins = (rank >= highest[lane]) | (rank != rank);
      highest[lane] = wins ? rank : highest[lane];
      winner[lane] = wins ? bits : winner[lane];
      index[lane] = wins ? tap_index : index[lane];
    }
  }

  UNROLLED(lane, 4) index[lane] += AT(counted, c[lane], top, left);
#if ADJACENT
  *(__global element4*)(dst + AT(dst, c[0], y, x)) = (element4)((element)winner[0], (element)winner[1], (element)winner[2], (element)winner[3]);
  *(__global uint4*)(indices + AT(indices, c[0], y, x)) = (uint4)(index[0], index[1], index[2], index[3]);
#else
  UNROLLED(lane, 4) {
    if (lane > 0 && c[lane] == group) continue;
    dst[AT(dst, c[lane], y, x)] = winner[lane];
    indices[AT(indices, c[lane], y, x)] = index[lane];
  }
#endif
}
