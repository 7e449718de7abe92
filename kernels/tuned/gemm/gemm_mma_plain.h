// The instructions of gemm_mma.cl in plain OpenCL C, for devices without PTX: the same slices and the same sums in each
// lane, so that any device can check the rest of gemm_mma.cl.

INLINE void copy_run(__local uint4* to, __global const element* from, bool is_there) {
  *to = is_there ? *(__global const uint4*)from : (uint4)0;
}

INLINE void end_copies(void) {}
INLINE void await_oldest_copies(void) {}
INLINE void await_all_copies(void) {}

typedef int Held;

INLINE float8 numbers_of(const Problem* p, ushort8 run) {
  return p->format ? as_float8(convert_uint8(run) << 16) : vload_half8(0, (const half*)&run);
}

INLINE ushort8 weights_run(__local const uint4* slice, bool across, int column, int run) {
  if (!across) return as_ushort8(slice[run_along(column, run)]);
  ushort gathered[RUN];
  for (int k = 0; k < RUN; ++k)
    gathered[k] = ((__local const ushort*)(slice + run_across(run * RUN + k, column / RUN)))[column % RUN];
  return vload8(0, gathered);
}

LARGE void begin_products(const Problem* p, const Tile* tile, int item, bool across,
                           __local const uint4* stage, Held* held, Sums sums) {
  const int rows = p->images * tile->down.value * tile->across.value - tile->first_row;
  for (int j = 0; j < 2 * PIECES_ACROSS && tile->first_column + own_column(item, j) < p->columns; ++j) {
    for (int run = 0; run < STEP / RUN && own_row(item, 0) < rows; ++run) {
      const float8 weights = numbers_of(p, weights_run(stage + SRC_SLICE, across, own_column(item, j), run));
      for (int i = 0; i < 2 * PIECES_DOWN && own_row(item, i) < rows; ++i) {
        const float8 products = weights * numbers_of(p, as_ushort8(stage[run_along(own_row(item, i), run)]));
        const float4 pairs = products.lo + products.hi;
        sums[i][j] += (pairs.x + pairs.y) + (pairs.z + pairs.w);
      }
    }
  }
}

INLINE void finish_products(const Held* held, Sums sums) {}

INLINE uint pair_of_results(const Problem* p, float low, float low_bias, float high, float high_bias) {
  return result_of(p, low, low_bias, 0) | (uint)result_of(p, high, high_bias, 0) << 16;
}
