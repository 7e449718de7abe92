// Where tiles are too few to fill the device, each sum is split into shares, and a tile has a group for each.
// These leave partial sums in scratch, which gemm_combine.cl adds up.

#include "gemm_problem.h"

typedef struct {
  __global number* sums;
  Divisor count;
} Shares;

#define SHARES_PARAMETERS __global number *partial_sums, uint partial_sums_offset, DIVISOR_PARAMETERS(share_count)
#define SHARES {partial_sums + partial_sums_offset, DIVISOR(share_count)}

// A GPU gets this compiled in, since the other ending would cost the sums their best registers.
INLINE bool is_split(Shares shares) {
#ifdef SPLIT
  return SPLIT;
#else
  return shares.count.value > 1;
#endif
}

// One share of an output pixel's sums. Its columns are filled up to whole, aligned fours.
INLINE __global number* partial_sums_of(const Problem* p, Shares shares, int batch, Pixel output, int share) {
  const int pixel = ((batch * p->images + output.image) * p->y.outputs + output.y) * p->x.outputs + output.x;
  return shares.sums + (pixel * shares.count.value + share) * ((p->columns + 3) & -4);
}
