// NCHW channel shuffle. A work-item moves a square of SIDE rows by 16 bytes, with no test at the edges: the
// squares that overhang lie in memory padding.

#if ELEMENT_BYTES == 1
typedef uchar element;
#define MOVE_ROW(from, to) vstore16(vload16(0, from), 0, to)
#elif ELEMENT_BYTES == 2
typedef ushort element;
#define MOVE_ROW(from, to) vstore8(vload8(0, from), 0, to)
#elif ELEMENT_BYTES == 4
typedef uint element;
#define MOVE_ROW(from, to) vstore4(vload4(0, from), 0, to)
#else
typedef uint2 element;
#define MOVE_ROW(from, to) vstore4(vload4(0, (__global const uint*)(from)), 0, (__global uint*)(to))
#endif

#define SIDE (16 / ELEMENT_BYTES)

__kernel void channel_shuffle_block(
    __global const element* restrict src, index_t src_offset, index_t src_n, index_t src_c, index_t src_y,
    __global element* restrict dst, index_t dst_offset, index_t dst_n, index_t dst_c, index_t dst_y,
    index_t first_n, index_t first_c, index_t first_y, index_t first_x,
    index_t images, index_t channels, index_t squares_down, index_t squares_across,
    index_t groups, index_t group_size) {
  const index_t square = get_global_id(0);
  const index_t plane = square / (squares_down * squares_across);
  if (plane >= images * channels) return;
  const index_t n = first_n + plane / channels;
  const index_t c = first_c + plane % channels;
  const index_t y = first_y + square / squares_across % squares_down * SIDE;
  const index_t x = first_x + square % squares_across * SIDE;
  const index_t source_c = c % groups * group_size + c / groups;

  src += src_offset + n * src_n + source_c * src_c + y * src_y + x;
  dst += dst_offset + n * dst_n + c * dst_c + y * dst_y + x;
  for (int row = 0; row < SIDE; ++row) MOVE_ROW(src + row * src_y, dst + row * dst_y);
}
