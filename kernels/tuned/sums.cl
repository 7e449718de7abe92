// Sums and means over the middle axis of a dense tensor of three. `divisor` is 1 for a sum.
#include "team.h"

FUNCTION uint finished(float sum, float divisor) {
  return from_float(divisor == 1.0f ? sum : sum / divisor, DST_BYTES);
}

#if COLUMNS
// The last axis has `columns` elements. A group takes 2^across_bits quads of them, and its other work-items
// share the rows.
KERNEL sums(OUTPUT(dst), INPUT(src), float divisor, int length, int columns, int across_bits, DIVISOR(strips),
            int IS_ALIGNED_argument) {
  __local float4 partials[GROUP];
  const int item = get_local_id(0), across = 1 << across_bits, down = GROUP >> across_bits;
  int outer = get_group_id(0);
  const int strip = PEEL(outer, strips) * 4 * across;
  int column[4];
  UNROLLED(lane, 4) column[lane] = strip + (IS_ALIGNED ? 4 * (item & (across - 1)) + lane : lane * across + (item & (across - 1)));
  src_offset += outer * length * columns;

  float totals[4] = {0};
  for (int first = item >> across_bits; first < length; first += HELD / 4 * down) {
    uint bits[HELD / 4][4];
#define ROW(k) (src_offset + min(first + k * down, length - 1) * columns)
    if (IS_ALIGNED) {
      UNROLLED(k, HELD / 4) load_quad(src, ROW(k) + min(column[0], columns - 4), SRC_BYTES, bits[k]);
    } else {
      UNROLLED(k, HELD / 4) UNROLLED(lane, 4) bits[k][lane] = load_one(src, ROW(k) + min(column[lane], columns - 1), SRC_BYTES);
    }
    UNROLLED(k, HELD / 4) UNROLLED(lane, 4) totals[lane] += first + k * down < length ? to_float(bits[k][lane], SRC_BYTES) : 0.0f;
  }
  partials[item] = (float4)(totals[0], totals[1], totals[2], totals[3]);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (item >= across) return;
  float4 total = partials[item];
  for (int other = item + across; other < GROUP; other += across) total += partials[other];
  const float results[4] = {total.x, total.y, total.z, total.w};
  UNROLLED(lane, 4) {
    if (column[lane] < columns)
      store_one(dst, dst_offset + outer * columns + column[lane], DST_BYTES, finished(results[lane], divisor));
  }
}

#else
KERNEL sums(OUTPUT(dst), INPUT(src), float divisor, ROWS) {
  FIND_ROW;
  float sum = 0;
  FOR_EACH_STRETCH(start) {
    float values[HELD];
    LOAD_SRC(start)
    FILL_PAST_END(start, 0.0f);
    sum = over_held(values, sum, false);
  }
  sum = over_team(sum, false, team, partials);
  if (member == 0 && own_row < rows) store_one(dst, dst_offset + row, DST_BYTES, finished(sum, divisor));
}
#endif
