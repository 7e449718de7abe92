// A strided copy whose two sides are contiguous along different axes: `across` in dst, and `down` in src. A
// group turns one square through local memory, so that both sides are reached in runs.
#include "walk.h"

#define ROWS_AT_ONCE (GROUP / SIDE)

KERNEL transpose_tiles(__global element* restrict dst, int dst_offset, __global const element* restrict src,
                       int src_offset, int across, int src_step, int down, int dst_step, DIVISOR(tiles_across),
                       DIVISOR(tiles_down), WALK) {
  // One more word in each row spreads a column over the banks.
  __local element square[SIDE][SIDE + 4 / ELEMENT_BYTES];
  int outer = get_group_id(0);
  const int left = PEEL(outer, tiles_across) * SIDE, top = PEEL(outer, tiles_down) * SIDE;
  FIND_PLACE(place, outer)
  const int along = get_local_id(0) % SIDE, first = get_local_id(0) / SIDE;

  const int from = src_offset + place.y + min(top + along, down - 1);
  element values[SIDE / ROWS_AT_ONCE];
  UNROLLED(k, SIDE / ROWS_AT_ONCE) values[k] = src[from + min(left + first + k * ROWS_AT_ONCE, across - 1) * src_step];
  UNROLLED(k, SIDE / ROWS_AT_ONCE) square[first + k * ROWS_AT_ONCE][along] = values[k];
  barrier(CLK_LOCAL_MEM_FENCE);

  // No early return: in a kernel with a barrier, PoCL 3.1 let work-items run on past one.
  UNROLLED(k, SIDE / ROWS_AT_ONCE) {
    const int row = first + k * ROWS_AT_ONCE;
    if (left + along < across && top + row < down)
      dst[dst_offset + place.x + (top + row) * dst_step + left + along] = square[along][row];
  }
}
