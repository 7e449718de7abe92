// im2col. A group reads the patch under a tile of windows into local memory, pads included. Each work-item
// then keeps its columns and goes down the windows, so the inner loop tests no bound.
#include "streaming.h"

#define LOADS 4

KERNEL im2col_staged(__global element* restrict dst, int dst_offset, int dst_n, int dst_row,
                     __global const element* restrict src, int src_offset, int src_n, int src_c, int src_y, int src_x,
                     int channels, int height, int width, int windows_down, int windows_across, int channels_last,
                     DIVISOR(taps), DIVISOR(kernel_w), int stride_h, int stride_w, int dilation_h, int dilation_w,
                     int pad_top, int pad_left, uint zero_word, int has_bias, uint one,
                     DIVISOR(tiles_c), DIVISOR(tiles_x), DIVISOR(tiles_y),
                     DIVISOR(tile_c), int tile_h, DIVISOR(tile_w),
                     __local element* patch, int patch_size, DIVISOR(patch_inner), DIVISOR(patch_middle),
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
  src += src_offset + n * src_n + first_c * src_c;
  dst += dst_offset + n * dst_n + (first_y * windows_across + first_x) * dst_row;

  for (int first = item; first < patch_size; first += LOADS * GROUP) {
    element values[LOADS];
    int places[LOADS];
    UNROLLED(k, LOADS) {
      int outer = first + k * GROUP;
      const bool is_own = outer < patch_size;
      const int inner = PEEL(outer, patch_inner), middle = PEEL(outer, patch_middle);
      const int c = channels_last ? inner : outer;
      const int y = channels_last ? outer : middle;
      const int x = channels_last ? middle : inner;
      places[k] = c * patch_c + y * patch_y + x * patch_x;
      values[k] = (element)zero_word;
      if (is_own && c < own_channels && inside(top + y, height) && inside(left + x, width))
        values[k] = src[c * src_c + (top + y) * src_y + (left + x) * src_x];
    }
    UNROLLED(k, LOADS) {
      if (first + k * GROUP < patch_size) patch[places[k]] = values[k];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#define FOR_EACH_WINDOW(first, step)                                         \
  for (int window = first; window < own_windows; window += step)             \
    for (int y = window, x = PEEL(y, tile_w); x < own_width; x = own_width)
#define ROW (dst + (y * windows_across + x) * dst_row)
#define WINDOW (patch + y * stride_h * patch_y + x * stride_w * patch_x)

  for (int task = item; task < slots * windows_at_once; task += GROUP) {
    int first_window = task;
    const int first_column = PEEL(first_window, slots) * (stores_vectors ? VECTOR_LANES : 1);
    int places[VECTOR_LANES];
    int column = -1;
    UNROLLED(lane, VECTOR_LANES) {
      if (lane > 0 && !stores_vectors) continue;
      int outer = first_column + lane;
      const int inner = channels_last ? PEEL(outer, tile_c) : PEEL(outer, taps);
      const int c = channels_last ? inner : outer, tap = channels_last ? outer : inner;
      int ky = tap;
      const int kx = PEEL(ky, kernel_w);
      places[lane] = c * patch_c + ky * dilation_h * patch_y + kx * dilation_w * patch_x;
      if (lane == 0 && c < own_channels)
        column = channels_last ? tap * channels + first_c + c : (first_c + c) * taps + tap;
    }
    if (column < 0) continue;
    if (stores_vectors) {
      FOR_EACH_WINDOW(first_window, windows_at_once) {
        Vector vector;
        UNROLLED(lane, VECTOR_LANES) vector.lane[lane] = WINDOW[places[lane]];
        *(__global uint4*)(ROW + column) = vector.whole;
      }
    } else {
      FOR_EACH_WINDOW(first_window, windows_at_once) ROW[column] = WINDOW[places[0]];
    }
  }
  if (has_bias && first_c == 0) {
    FOR_EACH_WINDOW(item, GROUP) ROW[channels * taps] = (element)one;
  }
}
