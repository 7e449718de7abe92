// im2col. A group reads the patch under a tile of windows into local memory, pads included. Each work-item
// then keeps its columns and goes down the windows, so the inner loop tests no bound.
#include "streaming.h"

KERNEL im2col_staged(__global element* restrict dst, int dst_offset, int dst_n, int dst_row,
                     __global const element* restrict src, int src_offset, int src_n, int src_c, int src_y, int src_x,
                     int channels, int height, int width, int windows_down, int windows_across, int channels_last,
                     int taps, DIVISOR(column_inner), DIVISOR(kernel_w), int stride_h, int stride_w, int dilation_h, int dilation_w,
                     int pad_top, int pad_left, uint zero_word, int has_bias, uint one,
                     DIVISOR(tiles_c), DIVISOR(tiles_x), DIVISOR(tiles_y),
                     int tile_c, int tile_h, DIVISOR(tile_w),
                     __local element* patch, int channel_groups, int patch_tasks, DIVISOR(patch_inner), DIVISOR(patch_middle),
                     int patch_c, int patch_y, int patch_x,
                     int stores_vectors, DIVISOR(slots), int windows_at_once) {
  const int item = get_local_id(0);
  int n = get_group_id(0);
  const int first_c = PEEL(n, tiles_c) * tile_c;
  const int first_x = PEEL(n, tiles_x) * tile_w;
  const int first_y = PEEL(n, tiles_y) * tile_h;
  const int own_channels = min(tile_c, channels - first_c);
  const int own_width = min(tile_w, windows_across - first_x);
  const int own_windows = min(tile_h, windows_down - first_y) * tile_w;
  const int top = first_y * stride_h - pad_top, left = first_x * stride_w - pad_left;
  src_offset += n * src_n + first_c * src_c;
  dst_offset += n * dst_n + (first_y * windows_across + first_x) * dst_row;

  for (int task = item; task < patch_tasks; task += GROUP) {
    int outer = task;
    const int inner = PEEL(outer, patch_inner), middle = PEEL(outer, patch_middle);
    const int group = channels_last ? inner : outer;
    const int y = channels_last ? outer : middle, x = channels_last ? middle : inner;
    const int end_c = inside(top + y, height) && inside(left + x, width) ? own_channels : 0;
    const int from = src_offset + (top + y) * src_y + (left + x) * src_x;
    element values[LOADS];
    UNROLLED(k, LOADS) {
      const int c = group + k * channel_groups;
      values[k] = c < end_c ? src[from + c * src_c] : (element)zero_word;
    }
    UNROLLED(k, LOADS) {
      const int c = group + k * channel_groups;
      if (c < own_channels) patch[c * patch_c + y * patch_y + x * patch_x] = values[k];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#define ROW(y, x) (dst_offset + ((y) * windows_across + (x)) * dst_row)
#define WINDOW(y, x) ((y) * stride_h * patch_y + (x) * stride_w * patch_x)

  for (int task = item; task < slots * windows_at_once; task += GROUP) {
    int first_window = task;
    const int first_column = PEEL(first_window, slots) * (stores_vectors ? VECTOR_LANES : 1);
    __local const element* places[VECTOR_LANES];
    int column = -1;
    UNROLLED(lane, VECTOR_LANES) {
      if (lane > 0 && !stores_vectors) break;
      int outer = first_column + lane;
      const int inner = PEEL(outer, column_inner);
      const int c = channels_last ? inner : outer, tap = channels_last ? outer : inner;
      int ky = tap;
      const int kx = PEEL(ky, kernel_w);
      places[lane] = patch + c * patch_c + ky * dilation_h * patch_y + kx * dilation_w * patch_x;
      if (lane == 0 && c < own_channels)
        column = channels_last ? tap * channels + first_c + c : (first_c + c) * taps + tap;
    }
    if (column < 0) continue;
#if ELEMENT_BYTES <= 4
    if (stores_vectors) {
#pragma unroll 4
      for (int window = first_window; window < own_windows; window += windows_at_once) {
        int y = window;
        const int x = PEEL(y, tile_w);
        if (x >= own_width) continue;
        uint lanes[VECTOR_LANES];
        UNROLLED(lane, VECTOR_LANES) lanes[lane] = places[lane][WINDOW(y, x)];
        *(__global uint4*)&dst[ROW(y, x) + column] = packed(lanes, VECTOR_LANES, ELEMENT_BYTES);
      }
      continue;
    }
#endif
#pragma unroll 4
    for (int window = first_window; window < own_windows; window += windows_at_once) {
      int y = window;
      const int x = PEEL(y, tile_w);
      if (x < own_width) dst[ROW(y, x) + column] = places[0][WINDOW(y, x)];
    }
  }

  if (!has_bias || first_c != 0) return;
  for (int window = item; window < own_windows; window += GROUP) {
    int y = window;
    const int x = PEEL(y, tile_w);
    if (x < own_width) dst[ROW(y, x) + channels * taps] = (element)one;
  }
}
