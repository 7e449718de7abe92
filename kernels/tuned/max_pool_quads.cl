// max_pool with windows of up to 3x3. A work-item has one window in four channels, and starts all of its loads
// before it compares. With ADJACENT the channels are neighbours that one access moves; without it they are
// `channel_groups` apart, so that neighbouring work-items stay close in either layout.
#include "streaming.h"

#define SIDE 3

#if ELEMENT_BYTES == 1
typedef uint element4;
#define AS_VECTOR(value) (uint4)(value, 0, 0, 0)
#define AS_QUAD(vector) (vector).x
#define RANK_OF(bits) (float)((bits) ^ sign_bit)
#else
#include "floats.h"
#define RANK_OF(bits) to_float(bits)
#if ELEMENT_BYTES == 2
typedef uint2 element4;
#define AS_VECTOR(value) (uint4)(value, 0, 0)
#define AS_QUAD(vector) (vector).xy
#else
typedef uint4 element4;
#define AS_VECTOR(value) (value)
#define AS_QUAD(vector) (vector)
#endif
#endif

#define TENSOR(type, name) __global type* restrict name, int name##_offset, int name##_n, int name##_c, int name##_y, int name##_x
#define AT(name, c, y, x) (name##_offset + n * name##_n + (c) * name##_c + (y) * name##_y + (x) * name##_x)

KERNEL max_pool_quads(TENSOR(element, dst), TENSOR(uint, indices), TENSOR(const element, src),
                      uint counted_offset, uint counted_n, uint counted_c, uint counted_y, uint counted_x,
                      int height, int width, int kernel_h, int kernel_w, int stride_h, int stride_w,
                      int first_top, int first_left, uint sign_bit,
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

  // A tap in the pad repeats its neighbour in the image, which changes nothing.
#define TAP_Y(ky) clamp(top + (int)(ky), 0, height - 1)
#define TAP_X(kx) clamp(left + (int)(kx), 0, width - 1)

#if ADJACENT
  element4 taps[SIDE][SIDE];
#else
  element taps[SIDE][SIDE][4];
#endif
  UNROLLED(ky, SIDE) UNROLLED(kx, SIDE) {
    if (ky >= kernel_h || kx >= kernel_w) continue;
#if ADJACENT
    taps[ky][kx] = *(__global const element4*)&src[AT(src, 0, TAP_Y(ky), TAP_X(kx)) + c[0]];
#else
    UNROLLED(lane, 4) taps[ky][kx][lane] = src[AT(src, c[lane], TAP_Y(ky), TAP_X(kx))];
#endif
  }

  // Backwards, so that the first of equals, and the first NaN, comes out on top. A winner has its tap in the
  // low 16 bits and a narrow element above them. An f32 element is its own rank.
  float highest[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
  uint winner[4] = {0};
  UNROLLED(up, SIDE) UNROLLED(back, SIDE) {
    const int ky = SIDE - 1 - up, kx = SIDE - 1 - back;
    if (ky >= kernel_h || kx >= kernel_w) continue;
    UNROLLED(lane, 4) {
#if ADJACENT
      const element bits = lane_of(AS_VECTOR(taps[ky][kx]), lane);
#else
      const element bits = taps[ky][kx][lane];
#endif
      const float rank = RANK_OF(bits);
      const bool wins = (rank >= highest[lane]) | (rank != rank);
      highest[lane] = wins ? rank : highest[lane];
      winner[lane] = wins ? (ELEMENT_BYTES < 4 ? (uint)bits << 16 : 0) | ky << 8 | kx : winner[lane];
    }
  }

  element values[VECTOR_LANES] = {0};
  uint index[4];
  UNROLLED(lane, 4) {
    values[lane] = ELEMENT_BYTES < 4 ? winner[lane] >> 16 : as_uint(highest[lane]);
    index[lane] = AT(counted, c[lane], TAP_Y(winner[lane] >> 8 & 0xff), TAP_X(winner[lane] & 0xff));
  }
#if ADJACENT
  *(__global element4*)&dst[AT(dst, c[0], y, x)] = AS_QUAD(packed(values));
  *(__global uint4*)&indices[AT(indices, c[0], y, x)] = (uint4)(index[0], index[1], index[2], index[3]);
#else
  UNROLLED(lane, 4) {
    if (lane > 0 && c[lane] == group) continue;
    dst[AT(dst, c[lane], y, x)] = values[lane];
    indices[AT(indices, c[lane], y, x)] = index[lane];
  }
#endif
}
