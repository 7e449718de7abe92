// col2im with no dilation. A work-item sums one pixel of as many channels as 16 bytes hold.
#include "floats.h"

#define OPERANDS                                                                                          \
  __global element *restrict dst, int dst_offset, int dst_n, int dst_c, int dst_y, int dst_x,             \
      __global const element *restrict src, int src_offset, int src_n, int src_row, int channels,         \
      int windows_down, int kernel_h, int pad_top, DIVISOR(stride_h), int windows_across, int kernel_w,   \
      int pad_left, DIVISOR(stride_w), DIVISOR(channel_groups)

// The windows from FIRST up to END cover a position, which counts from the start of the pad.
#define FIRST_DOWN(y) windows_before((y) - kernel_h + 1, windows_down, WITH_DIVISOR(stride_h))
#define END_DOWN(y) windows_before((y) + 1, windows_down, WITH_DIVISOR(stride_h))
#define FIRST_ACROSS(x) windows_before((x) - kernel_w + 1, windows_across, WITH_DIVISOR(stride_w))
#define END_ACROSS(x) windows_before((x) + 1, windows_across, WITH_DIVISOR(stride_w))
#define TAP(y, x, down, across) (((y) - (down) * stride_h) * kernel_w + (x) - (across) * stride_w)

#if CHANNELS_LAST
#define LOADS 3

KERNEL col2im(OPERANDS, int items, DIVISOR(height), DIVISOR(width)) {
  int n = get_global_id(0);
  if (n >= items) return;
  const int c = PEEL(n, channel_groups) * VECTOR_LANES;
  const int x = PEEL(n, width) + pad_left, y = PEEL(n, height) + pad_top;
  src_offset += n * src_n + c;

  float sums[VECTOR_LANES] = {0};
  const int end_down = END_DOWN(y), first_across = FIRST_ACROSS(x), end_across = END_ACROSS(x);
  for (int down = FIRST_DOWN(y); down < end_down; ++down) {
#pragma unroll 1
    for (int first = first_across; first < end_across; first += LOADS) {
      uint4 terms[LOADS];
      UNROLLED(k, LOADS) {
        const int across = first + k;
        const int from = src_offset + (down * windows_across + across) * src_row + TAP(y, x, down, across) * channels;
        terms[k] = across < end_across ? *(__global const uint4*)&src[from] : 0;
      }
      UNROLLED(k, LOADS) UNROLLED(lane, VECTOR_LANES) sums[lane] += to_float(lane_of(terms[k], lane));
    }
  }
  element lanes[VECTOR_LANES];
  UNROLLED(lane, VECTOR_LANES) lanes[lane] = from_float(sums[lane]);
  *(__global uint4*)&dst[dst_offset + n * dst_n + (y - pad_top) * dst_y + (x - pad_left) * dst_x + c] = packed(lanes);
}

#else
#define LOADS 8

// Neighbouring pixels lie a whole row apart in the input. So a group first copies its channels' columns, of
// every window that covers its tile, into local memory. `pitch`, the words from one window to the next there,
// is odd, which spreads the pixels over the banks.
KERNEL col2im(OPERANDS, int height, int width, DIVISOR(tiles_x), DIVISOR(tiles_y), int tile_h, DIVISOR(tile_w),
              __local uint* words, int pitch, int patch_w, int taps, int loads_vectors,
              DIVISOR(window_loads), DIVISOR(row_loads)) {
  const int item = get_local_id(0);
  int n = get_group_id(0);
  const int first_c = PEEL(n, channel_groups) * VECTOR_LANES;
  const int left = PEEL(n, tiles_x) * tile_w, top = PEEL(n, tiles_y) * tile_h;
  const int own_channels = min(VECTOR_LANES, channels - first_c);
  const int own_height = min(tile_h, height - top), own_width = min(tile_w, width - left);
  const int patch_top = FIRST_DOWN(top + pad_top);
  const int patch_left = min(FIRST_ACROSS(left + pad_left), windows_across - patch_w);
  const int loads = (END_DOWN(top + pad_top + own_height - 1) - patch_top) * row_loads;
  src_offset += n * src_n + (patch_top * windows_across + patch_left) * src_row + first_c * taps;
#define WINDOW_OF(load) (src_offset + (QUOTIENT(load, window_loads) + QUOTIENT(load, row_loads) * (windows_across - patch_w)) * src_row)

  if (loads_vectors) {
    for (int first = item; first < loads; first += LOADS * GROUP) {
      uint4 vectors[LOADS];
      UNROLLED(k, LOADS) {
        const int load = min(first + k * GROUP, loads - 1);
        int window = load;
        vectors[k] = *(__global const uint4*)&src[WINDOW_OF(load) + PEEL(window, window_loads) * VECTOR_LANES];
      }
      UNROLLED(k, LOADS) {
        const int load = first + k * GROUP;
        if (load >= loads) break;
        __local uint* to = words + 4 * load + QUOTIENT(load, window_loads);
        to[0] = vectors[k].x;
        to[1] = vectors[k].y;
        to[2] = vectors[k].z;
        to[3] = vectors[k].w;
      }
    }
  } else {
#pragma unroll 4
    for (int load = item; load < loads; load += GROUP) {
      int window = load;
      const int column = PEEL(window, window_loads);
      if (column < own_channels * taps)
        ((__local element*)(words + window * pitch))[column] = src[WINDOW_OF(load) + column];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // A lane past the last channel repeats it.
  __local const element* columns[VECTOR_LANES];
  UNROLLED(lane, VECTOR_LANES) columns[lane] = (__local const element*)words + min(lane, own_channels - 1) * taps;
  for (int pixel = item; pixel < own_height * tile_w; pixel += GROUP) {
    int y = pixel;
    int x = PEEL(y, tile_w);
    if (x >= own_width) continue;
    y += top + pad_top;
    x += left + pad_left;
    float sums[VECTOR_LANES] = {0};
    const int end_down = END_DOWN(y), first_across = FIRST_ACROSS(x), end_across = END_ACROSS(x);
    const int step = pitch * WORD_LANES - stride_w;
    for (int down = FIRST_DOWN(y); down < end_down; ++down) {
      const int window = (down - patch_top) * patch_w + first_across - patch_left;
      int from = window * pitch * WORD_LANES + TAP(y, x, down, first_across);
#pragma unroll 1
      for (int across = first_across; across < end_across; ++across, from += step)
        UNROLLED(lane, VECTOR_LANES) sums[lane] += to_float(columns[lane][from]);
    }
    const int to = dst_offset + n * dst_n + first_c * dst_c + (y - pad_top) * dst_y + (x - pad_left) * dst_x;
    UNROLLED(lane, VECTOR_LANES) {
      if (lane < own_channels) dst[to + lane * dst_c] = from_float(sums[lane]);
    }
  }
}
#endif
