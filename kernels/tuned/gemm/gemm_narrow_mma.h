// The products of gemm_narrow.cl by mma.sync, in pieces of 16 cells by 8 columns. Of each, a lane holds cells
// lane / 4 and 8 further, at columns 2 * (lane % 4) and 1 further.

#include "gemm_ptx.h"

#define OWN_CELLS (4 * PLACES)
#define OWN_COLUMNS (COLUMNS / 4)
#define PIECES 1
typedef uint4 Piece;

INLINE int own_cell(int item, int i) { return item / 32 * 32 + i / 4 * ITEMS + i % 4 * 8 + item % 32 / 4; }
INLINE int own_column(int item, int j) { return j / 2 * 8 + item % 4 * 2 + j % 2; }

INLINE Piece piece_of(const Problem* p, const Run* run, int piece, bool is_vector, int zero) {
  const uint* w = run->words;
  if (is_vector) return (uint4)(w[0], w[1], w[2], w[3]);
  return (uint4)(w[0], w[2], w[4], w[6]) | (uint4)(w[1], w[3], w[5], w[7]) << 16;
}

INLINE void multiply_tap(int item, __local const uint4* pixels, const int places[PLACES],
                         __local const uint4* weights, float sums[OWN_CELLS][OWN_COLUMNS]) {
  uint x[OWN_CELLS], w[OWN_COLUMNS / 2];
#pragma unroll
  for (int j = 0; j < OWN_COLUMNS / 2; ++j) w[j] = ((__local const uint*)weights)[j * 32 + item % 32];
#pragma unroll
  for (int i = 0; i < PLACES; ++i) LOAD_MATRICES("", x + 4 * i, pixels + places[i]);
#pragma unroll
  for (int i = 0; i < OWN_CELLS; i += 2) {
#pragma unroll
    for (int j = 0; j < OWN_COLUMNS; j += 2) {
      __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f32." PTX_TYPE "." PTX_TYPE
                       ".f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                       : "+f"(sums[i][j]), "+f"(sums[i][j + 1]), "+f"(sums[i + 1][j]), "+f"(sums[i + 1][j + 1])
                       : "r"(x[i]), "r"(x[i + 1]), "r"(w[j / 2]));
    }
  }
}
