// The products of gemm_mma.cl by wgmma, with which the group's four warps multiply 64 rows by all columns
// straight from local memory.

typedef int Held;

#define PIECE(i, j) "+f"(sums[i][j]), "+f"(sums[i][j + 1]), "+f"(sums[i + 1][j]), "+f"(sums[i + 1][j + 1])
#define PIECES(i, j)                                                                                 \
  PIECE(i, j), PIECE(i, j + 2), PIECE(i, j + 4), PIECE(i, j + 6), PIECE(i, j + 8), PIECE(i, j + 10), \
      PIECE(i, j + 12), PIECE(i, j + 14)
#define FIRST_32 \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, " \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define SECOND_32 \
  "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
  "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define TYPES ".f32." PTX_TYPE "." PTX_TYPE

#if TILE_COLUMNS == 64
#define MULTIPLY "wgmma.mma_async.sync.aligned.m64n64k16" TYPES " {" FIRST_32 "}, %32, %33, 1, 1, 1, 0, %34;"
#define ROW_SUMS(i) PIECES(i, 0)
#else
#define MULTIPLY \
  "wgmma.mma_async.sync.aligned.m64n128k16" TYPES " {" FIRST_32 ", " SECOND_32 "}, %64, %65, 1, 1, 1, 0, %66;"
#define ROW_SUMS(i) PIECES(i, 0), PIECES(i, 16)
#endif

// A matrix descriptor holds, in runs: the address, the distance between panels of 64 columns, and that between
// eights of lines. Its top bits name the swizzling.
INLINE ulong described(__local const uint4* first, bool across) {
  const ulong layout = across ? 1UL << 62 | 64UL << 32 | 8 * STEP << 16 : 2UL << 62 | 32UL << 32 | 1 << 16;
  return layout | address_of(first) / 16;
}

INLINE void begin_products(const Problem* p, const Tile* tile, int item, bool across,
                           __local const uint4* stage, Held* held, Sums sums) {
  // The driver assembles for sm_90a but heads its PTX with sm_90, which lacks wgmma.
  __asm__ volatile("\n.target sm_90a\nwgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (int part = 0; part < 2; ++part) {
    const ulong weights = described(stage + SRC_SLICE + part * (across ? 16 * 8 : 2), across);
#pragma unroll
    for (int i = 0; i < 2 * PIECES_DOWN; i += 2) {
      __asm__ volatile(MULTIPLY
                       : ROW_SUMS(i)
                       : "l"(described(stage + i * 32 * 4 + part * 2, false)), "l"(weights), "n"(ACROSS)
                       : "memory");
    }
  }
  __asm__ volatile("wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;" ::: "memory");
  // So that the compiler reads no sum before the wait.
#pragma unroll
  for (int i = 0; i < 2 * PIECES_DOWN; i += 2) __asm__ volatile("" : ROW_SUMS(i)::"memory");
}

INLINE void finish_products(const Held* held, Sums sums) {}
