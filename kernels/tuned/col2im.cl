// col2im with no dilation. A work-item sums one pixel of as many channels as 16 bytes hold.
#include "streaming.h"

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

// With ADJACENT a work-item's channels are one aligned vector. Without it they are `channel_groups` apart, so that
// neighbouring work-items read neighbouring elements.
#define CHANNEL(lane) (ADJACENT ? group * VECTOR_LANES + (lane) : group + (lane) * channel_groups)

FUNCTION uint4 load_channels(__global const element* tap, int group, int channel_groups, int channels) {
  if (ADJACENT) return *(__global const uint4*)(tap + CHANNEL(0));
  uint lanes[VECTOR_LANES];
  UNROLLED(lane, VECTOR_LANES) lanes[lane] = tap[min(CHANNEL(lane), channels - 1)];
  return packed(lanes, VECTOR_LANES, ELEMENT_BYTES);
}

KERNEL col2im(OPERANDS, int items, DIVISOR(height), DIVISOR(width)) {
  int n = get_global_id(0);
  if (n >= items) return;
  const int group = PEEL(n, channel_groups);
  const int x = PEEL(n, width) + pad_left, y = PEEL(n, height) + pad_top;
  src_offset += n * src_n;

  float sums[VECTOR_LANES] = {0};
  const int end_down = END_DOWN(y), first_across = FIRST_ACROSS(x), end_across = END_ACROSS(x);
  for (int down = FIRST_DOWN(y); down < end_down; ++down) {
#pragma unroll 1
    for (int first = first_across; first < end_across; first += LOADS) {
      uint4 terms[LOADS];
      UNROLLED(k, LOADS) {
        const int across = first + k;
        const int from = src_offset + (down * windows_across + across) * src_row + TAP(y, x, down, across) * channels;
        terms[k] = across < end_across ? load_channels(src + from, group, channel_groups, channels) : 0;
      }
      UNROLLED(k, LOADS) UNROLLED(lane, VECTOR_LANES) sums[lane] += to_float(lane_of(terms[k], lane, ELEMENT_BYTES), ELEMENT_BYTES);
    }
  }
  uint lanes[VECTOR_LANES];
  UNROLLED(lane, VECTOR_LANES) lanes[lane] = from_float(sums[lane], ELEMENT_BYTES);
  const int to = dst_offset + n * dst_n + (y - pad_top) * dst_y + (x - pad_left) * dst_x;
#if ADJACENT
  *(__global uint4*)&dst[to + CHANNEL(0)] = packed(lanes, VECTOR_LANES, ELEMENT_BYTES);
#else
  UNROLLED(lane, VECTOR_LANES) {
    if (CHANNEL(lane) < channels) dst[to + CHANNEL(lane) * dst_c] = lanes[lane];
  }
#endif
}

#else
#define LOADS 8

// Neighbouring pixels lie a whole row apart in the input. So a group first copies its channels' columns, of
// every window that covers its tile, into local memory. `pitch`, the words from one window to the next there,
// is odd, which spreads the pixels over the banks.
KERNEL col2im(OPERANDS, int height, int width, DIVISOR(tiles_x), DIVISOR(tiles_y), int tile_h, DIVISOR(tile_w),
              __local uint* words, int pitch, DIVISOR(patch_w), DIVISOR(taps), int loads_vectors) {
  const int item = get_local_id(0);
  int n = get_group_id(0);
  const int first_c = PEEL(n, channel_groups) * VECTOR_LANES;
  const int left = PEEL(n, tiles_x) * tile_w, top = PEEL(n, tiles_y) * tile_h;
  const int own_channels = min(VECTOR_LANES, channels - first_c);
  const int own_height = min(tile_h, height - top), own_width = min(tile_w, width - left);
  const int patch_top = FIRST_DOWN(top + pad_top), patch_left = FIRST_ACROSS(left + pad_left);
  const int windows = (END_DOWN(top + pad_top + own_height - 1) - patch_top) * patch_w;
  const int own_across = END_ACROSS(left + pad_left + own_width - 1) - patch_left;
  const int patch_offset = src_offset + n * src_n + (patch_top * windows_across + patch_left) * src_row + first_c * taps;

  if (loads_vectors) {
    for (int first = item; first < windows * taps; first += LOADS * GROUP) {
      uint4 vectors[LOADS];
      int places[LOADS];
      UNROLLED(k, LOADS) {
        int window = first + k * GROUP;
        const int vector = PEEL(window, taps);
        int down = window;
        const int across = PEEL(down, patch_w);
        places[k] = window < windows && across < own_across && vector * VECTOR_LANES < own_channels * taps
                        ? window * pitch + 4 * vector
                        : -1;
        if (places[k] < 0) continue;
        vectors[k] =
            ((__global const uint4*)(src + patch_offset + (down * windows_across + across) * src_row))[vector];
      }
      UNROLLED(k, LOADS) {
        if (places[k] >= 0) UNROLLED(i, 4) words[places[k] + i] = lane_of(vectors[k], i, 4);
      }
    }
  } else {
    for (int i = item; i < windows * own_channels * taps; i += GROUP) {
      const int window = i / (own_channels * taps), column = i - window * own_channels * taps;
      int down = window;
      const int across = PEEL(down, patch_w);
      if (across >= own_across) continue;
      ((__local element*)(words + window * pitch))[column] =
          src[patch_offset + (down * windows_across + across) * src_row + column];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int pixel = item; pixel < own_height * tile_w; pixel += GROUP) {
    int y = pixel;
    int x = PEEL(y, tile_w);
    if (x >= own_width) continue;
    y += top + pad_top;
    x += left + pad_left;
    float sums[VECTOR_LANES] = {0};
    const int end_down = END_DOWN(y), first_across = FIRST_ACROSS(x), end_across = END_ACROSS(x);
    for (int down = FIRST_DOWN(y); down < end_down; ++down) {
#pragma unroll 1
      for (int across = first_across; across < end_across; ++across) {
        const int window = (down - patch_top) * patch_w + across - patch_left;
        __local const element* terms = (__local const element*)(words + window * pitch) + TAP(y, x, down, across);
        // A lane past the last channel repeats it.
        UNROLLED(lane, VECTOR_LANES) sums[lane] += to_float(terms[min(lane, own_channels - 1) * taps], ELEMENT_BYTES);
      }
    }
    const int to = dst_offset + n * dst_n + first_c * dst_c + (y - pad_top) * dst_y + (x - pad_left) * dst_x;
    UNROLLED(lane, VECTOR_LANES) {
      if (lane < own_channels) dst[to + lane * dst_c] = from_float(sums[lane], ELEMENT_BYTES);
    }
  }
}
#endif
