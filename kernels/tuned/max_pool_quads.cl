// max_pool. A work-item has one window in four channels. With ADJACENT the channels are neighbours that one access
// moves; without it they are `channel_groups` apart, so that neighbouring work-items stay close in either layout.
#include "quads.h"

// A window's taps inside the image, along one axis: `first`, and those a dilation apart up to `last`.
// `stride` is the axis's in the input, and `counted` in the indices.
typedef struct {
  int first, last, dilation, stride;
  uint counted;
} Taps;

FUNCTION Taps taps_inside(int start, int taps, DIVISOR(dilation), int extent, int stride, uint counted) {
  const int skipped = windows_before(-start, taps, WITH_DIVISOR(dilation));
  return (Taps){start + skipped * dilation, min(start + (taps - 1) * dilation, extent - 1), dilation, stride, counted};
}

// The last tap follows itself.
FUNCTION int next_tap(Taps taps, int position) {
  return position + taps.dilation <= taps.last ? position + taps.dilation : position;
}

typedef struct {
  __global const element* planes[4];
  Taps down, across;
  uint sign_bit;
  uint winner[4], index[4];
} Search;

// Only a larger element or the first NaN beats the best, so the first of equals wins.
FUNCTION bool beats(uint bits, uint best_bits, uint sign_bit) {
  if (ELEMENT_BYTES == 1) return (bits ^ sign_bit) > (best_bits ^ sign_bit);
  const float best = to_float(best_bits, ELEMENT_BYTES);
  return !(to_float(bits, ELEMENT_BYTES) <= best) & (best == best);
}

FUNCTION void fetch(const Search* search, int y, int x, uint bits[4]) {
  const int pixel = y * search->down.stride + x * search->across.stride;
#if ADJACENT
  load_quad((__global const uchar*)search->planes[0], pixel, ELEMENT_BYTES, bits);
#else
  UNROLLED(lane, 4) bits[lane] = search->planes[lane][pixel];
#endif
}

FUNCTION void offer(Search* search, int y, int x, const uint bits[4], bool is_first) {
  UNROLLED(lane, 4) {
    const bool wins = is_first | beats(bits[lane], search->winner[lane], search->sign_bit);
    search->winner[lane] = wins ? bits[lane] : search->winner[lane];
    search->index[lane] = wins ? y * search->down.counted + x * search->across.counted : search->index[lane];
  }
}

// For a window of up to `side` taps each way. A tap that comes twice changes nothing, so there is no branch.
// The fence makes a compiler start all loads before it compares.
#define SEARCH_SQUARE(search, side)                                                             \
  {                                                                                             \
    int ys[side] = {search.down.first}, xs[side] = {search.across.first};                       \
    UNROLLED(k, side - 1) {                                                                     \
      ys[k + 1] = next_tap(search.down, ys[k]);                                                 \
      xs[k + 1] = next_tap(search.across, xs[k]);                                               \
    }                                                                                           \
    uint bits[side][side][4];                                                                   \
    UNROLLED(i, side) UNROLLED(j, side) fetch(&search, ys[i], xs[j], bits[i][j]);               \
    mem_fence(CLK_LOCAL_MEM_FENCE);                                                             \
    UNROLLED(i, side) UNROLLED(j, side) offer(&search, ys[i], xs[j], bits[i][j], i + j == 0);   \
  }

FUNCTION void search_any_window(Search* search) {
  const Taps down = search->down, across = search->across;
  uint bits[4];
  fetch(search, down.first, across.first, bits);
  offer(search, down.first, across.first, bits, true);
  for (int y = down.first; y <= down.last; y += down.dilation) {
    for (int x = across.first; x <= across.last; x += across.dilation) {
      fetch(search, y, x, bits);
      offer(search, y, x, bits, false);
    }
  }
}

#define TENSOR(type, name) __global type* restrict name, int name##_offset, int name##_n, int name##_c, int name##_y, int name##_x
#define AT(name, c, y, x) (name##_offset + n * name##_n + (c) * name##_c + (y) * name##_y + (x) * name##_x)

KERNEL max_pool_quads(TENSOR(element, dst), TENSOR(uint, indices), TENSOR(const element, src),
                      uint counted_offset, uint counted_n, uint counted_c, uint counted_y, uint counted_x,
                      int height, int width, int kernel_h, int kernel_w, int stride_h, int stride_w,
                      int first_top, int first_left, uint sign_bit,
                      int items, int channels, int channel_groups, int channels_last,
                      DIVISOR(dilation_h), DIVISOR(dilation_w),
                      DIVISOR(inner_extent), DIVISOR(middle_extent), DIVISOR(outer_extent)) {
  int n = get_global_id(0);
  if (n >= items) return;
  const int inner = PEEL(n, inner_extent), middle = PEEL(n, middle_extent), outer = PEEL(n, outer_extent);
  const int group = channels_last ? inner : outer;
  const int y = channels_last ? outer : middle, x = channels_last ? middle : inner;
  int c[4];
  // A lane past the last channel repeats the first.
  UNROLLED(lane, 4) c[lane] = ADJACENT ? 4 * group + lane : group + (group + lane * channel_groups < channels ? lane * channel_groups : 0);

  Search search = {
      .down = taps_inside(first_top + y * stride_h, kernel_h, WITH_DIVISOR(dilation_h), height, src_y, counted_y),
      .across = taps_inside(first_left + x * stride_w, kernel_w, WITH_DIVISOR(dilation_w), width, src_x, counted_x),
      .sign_bit = sign_bit};
  UNROLLED(lane, 4) search.planes[lane] = src + AT(src, c[lane], 0, 0);
  if (max(kernel_h, kernel_w) <= 2) {
    SEARCH_SQUARE(search, 2)
  } else if (max(kernel_h, kernel_w) == 3) {
    SEARCH_SQUARE(search, 3)
  } else {
    search_any_window(&search);
  }

  UNROLLED(lane, 4) search.index[lane] += AT(counted, c[lane], 0, 0);
#if ADJACENT
  store_quad((__global uchar*)dst, AT(dst, c[0], y, x), ELEMENT_BYTES, search.winner);
  store_quad((__global uchar*)indices, AT(indices, c[0], y, x), 4, search.index);
#else
  UNROLLED(lane, 4) {
    if (lane > 0 && c[lane] == group) continue;
    dst[AT(dst, c[lane], y, x)] = search.winner[lane];
    indices[AT(indices, c[lane], y, x)] = search.index[lane];
  }
#endif
}
