// Zero insertion and, with INDEXED, max_unpool. A group builds a tile of the output in local memory from the inputs
// whose windows reach it, so the output is written once: in whole vectors, if every tensor IS_DENSE.
//
// An image is rows of pixels of `depth` elements, in planes of `height` rows. A tile is some whole rows, or
// the same piece of each of them.
#include "streaming.h"

#define LOADS 8

// Where a tensor has element `i` of `image`. A line is its last axis and a sheet its last two. Each line, sheet and
// image is followed by a gap, which is unsigned since it may wrap.
#define SIZES(shape) DIVISOR(shape##_line), DIVISOR(shape##_sheet), DIVISOR(shape##_image)
#define GAPS(name) \
  int name##_offset, uint name##_step, uint name##_line_gap, uint name##_sheet_gap, uint name##_image_gap
#define GAPS_BEFORE(name, shape, part, i) (QUOTIENT(i, shape##_##part) * name##_##part##_gap)
#define WITH_GAPS(name, shape, i)                                                                    \
  (int)((i) * name##_step + GAPS_BEFORE(name, shape, line, i) + GAPS_BEFORE(name, shape, sheet, i) + \
        GAPS_BEFORE(name, shape, image, i))
#define PLACE(name, shape, i)                             \
  (IS_DENSE ? name##_offset + image * shape##_image + (i) \
            : name##_offset + WITH_GAPS(name, shape, image * shape##_image + (i)))

// Where input `i` of an image goes, counted from the start of that image's output.
#if INDEXED
#define TARGETS                                                                                        \
  __global const uint *restrict indices, GAPS(indices), uint last_index, int per_index, int per_image, \
      int per_input, DIVISOR(scope), int per_scope, __global int *counts, int counts_offset
#define TARGET(i, index) ((index) * per_index + image * per_image + (i) * per_input + QUOTIENT(i, scope) * per_scope)
#else
#define TARGETS \
  uint first_target, DIVISOR(src_pixel), uint per_pixel, DIVISOR(src_row), uint per_row, DIVISOR(src_plane), uint per_plane
#define TARGET(i, index)                                                                         \
  (first_target + (uint)(i) + QUOTIENT(i, src_pixel) * per_pixel + QUOTIENT(i, src_row) * per_row + \
   QUOTIENT(i, src_plane) * per_plane)
#endif

#define TENSORS                                                                                                       \
  __global element *restrict dst, GAPS(dst), SIZES(dst), __global const element *restrict src, GAPS(src), SIZES(src), \
      int IS_DENSE_argument

// Indices may repeat, and then one value must win whole. In OpenCL C that takes an atomic exchange of the word
// that holds element `i`; only a device that promises it for plain stores is spared that. A rival that
// stores the element first ends the loop, or thousands would take seconds.
#if CONTENDED
#define PUT(space, base, i, value)                                                             \
  {                                                                                            \
    const int at = (i), shift = LANE_SHIFT(at % 4, ELEMENT_BYTES);                             \
    volatile space uint* word = (volatile space uint*)(base) + at / (4 / ELEMENT_BYTES);       \
    const uint others = ~(UINT_MAX >> (32 - 8 * ELEMENT_BYTES) << shift);                      \
    uint expected, found = atomic_add(word, 0);                                                \
    do {                                                                                       \
      expected = found;                                                                        \
      found = atomic_cmpxchg(word, expected, (expected & others) | (uint)(value) << shift);    \
    } while (found != expected && ((found ^ expected) & ~others) == 0);                         \
  }
#else
#define PUT(space, base, i, value) ((space element*)(base))[i] = (value)
#endif

// Both runs start `skew` elements into a vector.
FUNCTION void write_run(__global element* to, __local const element* from, int skew, int length) {
  const int head = min(-skew & (VECTOR_LANES - 1), length);
  const int vectors = (length - head) / VECTOR_LANES;
  const int tail = head + vectors * VECTOR_LANES;
  const int item = get_local_id(0);
  for (int i = item; i < vectors; i += GROUP)
    ((__global uint4*)(to + head))[i] = ((__local const uint4*)(from + head))[i];
  for (int i = item; i < head; i += GROUP) to[i] = from[i];
  for (int i = tail + item; i < length; i += GROUP) to[i] = from[i];
}

KERNEL scatter_tiles(TENSORS, TARGETS, __local uint4* vectors, int tile_vectors, uint zero_word,
                     DIVISOR(pieces), DIVISOR(bands), int tile_rows, int tile_pixels, int pitch,
                     int rows, DIVISOR(height), int width, int depth, DIVISOR(row_length),
                     int src_height, int kernel_h, int pad_top, DIVISOR(stride_h),
                     int src_width, int kernel_w, int pad_left, DIVISOR(stride_w)) {
  const int item = get_local_id(0);
  int image = get_group_id(0);
  const int left = PEEL(image, pieces) * tile_pixels;
  const int top = PEEL(image, bands) * tile_rows;
  const int right = min(left + tile_pixels, width);
  const int own_rows = min(tile_rows, rows - top);
  const int own_length = (right - left) * depth;
  const int start = top * row_length + left * depth;
  const int first_written = dst_offset + image * dst_image + start;
  __local element* tile = (__local element*)vectors + first_written % VECTOR_LANES;

  for (int i = item; i < tile_vectors; i += GROUP) vectors[i] = zero_word;
#if INDEXED
  __local int all_placed;
  if (item == 0) all_placed = 0;
  int placed = 0;
#endif
  barrier(CLK_LOCAL_MEM_FENCE);

  int first_plane = top, last_plane = top + own_rows - 1;
  const int first_y = PEEL(first_plane, height) + pad_top, last_y = PEEL(last_plane, height) + pad_top;
  const int first_row =
      first_plane * src_height + windows_before(first_y - kernel_h + 1, src_height, WITH_DIVISOR(stride_h));
  const int end_row = last_plane * src_height + windows_before(last_y + 1, src_height, WITH_DIVISOR(stride_h));
  const int first_x = windows_before(left + pad_left - kernel_w + 1, src_width, WITH_DIVISOR(stride_w));
  const int end_x = windows_before(right + pad_left, src_width, WITH_DIVISOR(stride_w));

  const int rows_at_once = pieces == 1 ? end_row - first_row : 1;
  for (int row = first_row; row < end_row; row += rows_at_once) {
    const int end = ((row + rows_at_once - 1) * src_width + end_x) * depth;
    for (int first = (row * src_width + first_x) * depth + item; first < end; first += LOADS * GROUP) {
      element values[LOADS];
      uint index[LOADS];
      UNROLLED(k, LOADS) {
        const int i = min(first + k * GROUP, end - 1);
        values[k] = src[PLACE(src, src, i)];
#if INDEXED
        index[k] = indices[PLACE(indices, src, i)];
#endif
      }
      UNROLLED(k, LOADS) {
        const int i = first + k * GROUP;
        const uint target = TARGET(i, index[k]) - start;
        int down = min(target, (uint)INT_MAX);
        const int across = PEEL(down, row_length);
        bool is_own = (i < end) & (down < own_rows) & (across < own_length);
#if INDEXED
        is_own &= index[k] <= last_index;
        placed += is_own;
#endif
        if (is_own) PUT(__local, vectors, first_written % VECTOR_LANES + down * pitch + across, values[k]);
      }
    }
  }
#if INDEXED
  atomic_add(&all_placed, placed);
#endif
  barrier(CLK_LOCAL_MEM_FENCE);

#if INDEXED
  if (item == 0) counts[counts_offset + get_group_id(0)] = all_placed;
#endif
  const int rows_in_run = pieces == 1 ? own_rows : 1;
  for (int row = 0; row < own_rows; row += rows_in_run) {
    const int first = row * row_length, length = rows_in_run * own_length;
    if (IS_DENSE) {
      const int to = first_written + first;
      write_run(dst + to, tile + row * pitch, to % VECTOR_LANES, length);
    } else {
      for (int i = item; i < length; i += GROUP) dst[PLACE(dst, dst, start + first + i)] = tile[row * pitch + i];
    }
  }
}

#if INDEXED
// An index may point outside its window, where no tile looked for it. Then the image's tiles placed fewer
// inputs than it has, and `shares` groups scatter all of them again.
KERNEL scatter_strays(TENSORS, TARGETS, int tiles, DIVISOR(shares)) {
  const int item = get_local_id(0);
  int image = get_group_id(0);
  const int share = PEEL(image, shares);
  __local int all_placed;
  if (item == 0) all_placed = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int placed = 0;
  for (int i = item; i < tiles; i += GROUP) placed += counts[counts_offset + image * tiles + i];
  atomic_add(&all_placed, placed);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (all_placed == src_image) return;

  for (int i = share * GROUP + item; i < src_image; i += shares * GROUP) {
    const uint index = indices[PLACE(indices, src, i)];
    if (index <= last_index)
      PUT(__global, dst, PLACE(dst, dst, (int)TARGET(i, index)), src[PLACE(src, src, i)]);
  }
}
#endif
