// Adds up the shares of split sums, always in the same order, and stores the results. A work-item has four
// columns of a pixel. 8 neighbours have adjacent pixels, so that their stores are close in either layout.

#include "gemm_shares.h"

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm_combine(
    PROBLEM_PARAMETERS, SHARES_PARAMETERS, DIVISOR_PARAMETERS(fours), DIVISOR_PARAMETERS(across),
    DIVISOR_PARAMETERS(down), DIVISOR_PARAMETERS(batch_images), int batches) {
  Problem p = PROBLEM;
  const Shares shares = SHARES;
  int rest = get_global_id(0) / 8;
  const int first_column = take_digit(&rest, (Divisor)DIVISOR(fours)) * 4;
  int batch = rest * 8 + get_global_id(0) % 8;
  Pixel output;
  output.x = take_digit(&batch, (Divisor)DIVISOR(across));
  output.y = take_digit(&batch, (Divisor)DIVISOR(down));
  output.image = take_digit(&batch, (Divisor)DIVISOR(batch_images));
  if (batch >= batches) return;
  select_batch(&p, batch);

  number biases[4];
  UNROLL
  for (int c = 0; c < 4; ++c) biases[c] = bias_of(&p, output.x, min(first_column + c, p.columns - 1));
  number4 total = 0;
#ifdef GPU
#pragma unroll 8
#endif
  for (int share = 0; share < shares.count.value; ++share)
    total += *(__global const number4*)(partial_sums_of(&p, shares, batch, output, share) + first_column);

  const number sums[4] = {total.x, total.y, total.z, total.w};
  UNROLL
  for (int c = 0; c < 4; ++c) {
    const int column = first_column + c;
    if (column >= p.columns) break;
    element result = result_of(&p, sums[c], biases[c], column);
#if ELEMENT_BYTES > 1
    if (p.skips_border && isnan(sums[c])) result = plain_result(&p, output, column);
#endif
    p.dst[offset_of(p.dst_at, output) + column * p.dst_at.last] = result;
  }
}
