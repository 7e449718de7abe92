// The products of gemm_mma.cl by mma.sync, which takes its operands from registers.

// A warp's operands for 16 along the depth.
typedef struct {
  uint src[4 * PIECES_DOWN], weights[2 * PIECES_ACROSS];
} Held;

INLINE void hold(int item, bool across, __local const uint4* stage, int part, Held* held) {
  const int lane = item % 32;
  __local const uint4* pixels = stage + run_along(warp_row(item) + lane % 16, 2 * part + lane / 16);
#pragma unroll
  for (int i = 0; i < PIECES_DOWN; ++i) LOAD_MATRICES("", held->src + 4 * i, pixels + i * 16 * WARPS_DOWN * 4);
#pragma unroll
  for (int j = 0; j < PIECES_ACROSS; j += 2) {
    if (across) {
      const int run = run_across(lane % 16, warp_column(item) / RUN + j + lane / 16) + part * 16 * 8;
      LOAD_MATRICES(".trans", held->weights + 2 * j, stage + SRC_SLICE + run);
    } else {
      const int run = run_along(warp_column(item) + lane / 16 * 8 + lane % 8, 2 * part + lane / 8 % 2) + j * 8 * 4;
      LOAD_MATRICES("", held->weights + 2 * j, stage + SRC_SLICE + run);
    }
  }
}

INLINE void finish_products(const Held* held, Sums sums) {
#pragma unroll
  for (int i = 0; i < PIECES_DOWN; ++i) {
#pragma unroll
    for (int turn = 0; turn < PIECES_ACROSS; ++turn) {
      const int j = i % 2 == 0 ? turn : PIECES_ACROSS - 1 - turn;
      __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32." PTX_TYPE "." PTX_TYPE
                   ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : "+f"(sums[2 * i][2 * j]), "+f"(sums[2 * i][2 * j + 1]), "+f"(sums[2 * i + 1][2 * j]),
                     "+f"(sums[2 * i + 1][2 * j + 1])
                   : "r"(held->src[4 * i]), "r"(held->src[4 * i + 1]), "r"(held->src[4 * i + 2]),
                     "r"(held->src[4 * i + 3]), "r"(held->weights[2 * j]), "r"(held->weights[2 * j + 1]));
    }
  }
}

INLINE void begin_products(const Problem* p, const Tile* tile, int item, bool across,
                           __local const uint4* stage, Held* second, Sums sums) {
  Held first;
  hold(item, across, stage, 0, &first);
  hold(item, across, stage, 1, second);
  finish_products(&first, sums);
}
