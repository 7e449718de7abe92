// The GEMM core in plain arithmetic. Each step multiplies a slice of pixels by a slice of weights in local
// memory, while the next slices travel to registers. A work-item holds 8 rows by OWN_COLUMNS sums.

#include "gemm_run.h"
#include "gemm_tile.h"

#define STEP (2 * RUN)
#define OWN_COLUMNS (TILE_ROWS * TILE_COLUMNS / ITEMS / 8)
// Two work-items fetch each row or column of a slice.
#define SRC_RUNS (2 * TILE_ROWS / ITEMS)
#define WEIGHT_RUNS (2 * TILE_COLUMNS / ITEMS)

// 32 work-items share 64 rows, 8 down by 4 across, in an order that lets local memory serve each of their reads
// in two passes. Neighbours have neighbouring rows, which suits NCHW stores, and a slice is ordered so that
// each one's own rows lie together.
INLINE int own_row(int item, int i) { return item / 32 % (TILE_ROWS / 64) * 64 + i * 8 + item / 2 % 8; }
INLINE int own_column(int item, int j) {
  return item / 32 / (TILE_ROWS / 64) * 4 * OWN_COLUMNS + j / 4 * 16 + (item / 16 % 2 * 2 + item % 2) * 4 + j % 4;
}
INLINE int place_of_row(int row) { return row / 32 * 32 + row % 8 * 4 + row / 8 % 4; }

INLINE int fetched_line(int item, int i) { return i * (ITEMS / 2) + item / 32 * 16 + item % 16; }

typedef struct {
  number4 src[STEP][TILE_ROWS / 4];
  number4 weights[STEP][TILE_COLUMNS / 4];
} Slices;

LARGE void multiply_slices(__local const Slices* slices, int item, number sums[8][OWN_COLUMNS]) {
  const int first_row = place_of_row(own_row(item, 0)) / 4, first_column = own_column(item, 0) / 4;
#ifdef GPU
#pragma unroll 8
#else
#pragma unroll 1
#endif
  for (int k = 0; k < STEP; ++k) {
    const number4 upper = slices->src[k][first_row], lower = slices->src[k][first_row + 8];
    const number x[8] = {upper.x, upper.y, upper.z, upper.w, lower.x, lower.y, lower.z, lower.w};
    number w[OWN_COLUMNS];
    UNROLL
    for (int j = 0; j < OWN_COLUMNS; j += 4) {
      const number4 four = slices->weights[k][first_column + j];
      w[j] = four.x, w[j + 1] = four.y, w[j + 2] = four.z, w[j + 3] = four.w;
    }
    UNROLL
    for (int i = 0; i < 8; ++i) {
#pragma unroll
      for (int turn = 0; turn < OWN_COLUMNS; ++turn) {
        // Back and forth, so that each product shares a register with the one before.
        const int j = i % 2 == 0 ? turn : OWN_COLUMNS - 1 - turn;
        sums[i][j] = multiply_and_add(x[i], w[j], sums[i][j]);
      }
    }
  }
}

LARGE void store_sums(const Problem* p, const Tile* tile, int item, number sums[8][OWN_COLUMNS],
                       bool dst_is_vector) {
  number bias[OWN_COLUMNS];
  UNROLL
  for (int j = 0; j < OWN_COLUMNS; ++j) bias[j] = bias_of(p, 0, column_of(p, tile, own_column(item, j)));
  UNROLL
  for (int i = 0; i < 8; ++i) {
    Pixel output;
    if (!output_of(p, tile, own_row(item, i), &output)) continue;
    if (p->bias_at.x != 0) {
      UNROLL
      for (int j = 0; j < OWN_COLUMNS; ++j) bias[j] = bias_of(p, output.x, column_of(p, tile, own_column(item, j)));
    }
    UNROLL
    for (int j = 0; j < OWN_COLUMNS; j += 4) {
      const int column = tile->first_column + own_column(item, j);
      const uint offset = offset_of(p->dst_at, output) + column * p->dst_at.last;
      element results[4];
      UNROLL
      for (int c = 0; c < 4; ++c)
        results[c] = result_of(p, sums[i][j + c], bias[j + c], min(column + c, p->columns - 1));
      if (ELEMENT_BYTES == 4 && dst_is_vector && column + 4 <= p->columns) {
        *(__global uint4*)(p->dst + offset) = (uint4)(results[0], results[1], results[2], results[3]);
        continue;
      }
      UNROLL
      for (int c = 0; c < 4; ++c) {
        if (column + c < p->columns) p->dst[offset + c * p->dst_at.last] = results[c];
      }
    }
  }
}

LARGE void store_share(const Problem* p, const Tile* tile, Shares shares, int item, number sums[8][OWN_COLUMNS]) {
  UNROLL
  for (int i = 0; i < 8; ++i) {
    Pixel output;
    if (!output_of(p, tile, own_row(item, i), &output)) continue;
    __global number* row = partial_sums_of(p, shares, tile->batch, output, own_share());
    UNROLL
    for (int j = 0; j < OWN_COLUMNS; j += 4) {
      const int column = tile->first_column + own_column(item, j);
      // Adding zero makes a copy, so that the sums themselves need not lie in adjacent registers.
      const number4 four = (number4)(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]) + 0;
      if (column < p->columns) *(__global number4*)(row + column) = four;
    }
  }
}

LARGE void redo_nonfinite(const Problem* p, const Tile* tile, int item, number sums[8][OWN_COLUMNS]) {
#if ELEMENT_BYTES > 1
  if (!p->skips_border) return;
  float total = 0;
  UNROLL
  for (int i = 0; i < 8 * OWN_COLUMNS; ++i) total += sums[i % 8][i / 8];
  if (!isnan(total)) return;
#pragma unroll 1
  for (int j = 0; j < OWN_COLUMNS; ++j) {
    const int column = tile->first_column + own_column(item, j);
    if (column >= p->columns || !has_nonfinite_weight(p, column)) continue;
#pragma unroll 1
    for (int i = 0; i < 8; ++i) {
      Pixel output;
      if (output_of(p, tile, own_row(item, i), &output))
        p->dst[offset_of(p->dst_at, output) + column * p->dst_at.last] = plain_result(p, output, column);
    }
  }
#endif
}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm_tiled(
    PROBLEM_PARAMETERS, TILING_PARAMETERS, SHARES_PARAMETERS, int src_is_vector, int weights_are_vectors,
    int dst_is_vector) {
  __local Slices slices[2];
  Problem p = PROBLEM;
  const Tile tile = select_tile(&p, (Tiling)TILING);
  const int item = get_local_id(0) % ITEMS;
  const int first_k = item / 16 % 2 * RUN;
  const Shares shares = SHARES;
  const Steps steps = steps_of(&p, &tile, shares, RUN, STEP);

  Source sources[SRC_RUNS];
  UNROLL
  for (int i = 0; i < SRC_RUNS; ++i) sources[i] = source_of(&p, &tile, fetched_line(item, i));
  Cursor at = {0, 0, 0};
  advance(&at, &p, &tile, RUN, steps.start + first_k);
  number sums[8][OWN_COLUMNS] = {{0}};

#pragma unroll 1
  for (int step = -1; step < steps.count; ++step) {
    Run pixels[SRC_RUNS], weight_runs[WEIGHT_RUNS];
    const int count = has_tap(&tile, at) ? p.depth - at.k : 0;
    UNROLL
    for (int i = 0; i < SRC_RUNS; ++i) {
      pixels[i] = fetch_run(p.src, sources[i].offset + tap_distance(&p, at) + at.k * p.src_at.last, p.src_at.last,
                            reads_image(&p, sources[i], at) ? count : 0, src_is_vector, SRC_ZERO(&p));
    }
    UNROLL
    for (int i = 0; i < WEIGHT_RUNS; ++i) {
      const uint column = column_of(&p, &tile, fetched_line(item, i)) * p.weights_at.image;
      weight_runs[i] = fetch_run(p.weights, tap_weights(&p, &tile, at) + column + at.k * p.weights_at.last,
                                 p.weights_at.last, count, weights_are_vectors, WEIGHTS_ZERO(&p));
    }
    advance(&at, &p, &tile, RUN, STEP);

    if (step >= 0) multiply_slices(&slices[step & 1], item, sums);

    __local Slices* next = &slices[~step & 1];
    UNROLL
    for (int k = 0; k < RUN; ++k) {
      UNROLL
      for (int i = 0; i < SRC_RUNS; ++i) {
        ((__local number*)next->src[first_k + k])[place_of_row(fetched_line(item, i))] =
            number_in(&p, &pixels[i], k, src_is_vector, SRC_ZERO(&p));
      }
      UNROLL
      for (int i = 0; i < WEIGHT_RUNS; ++i) {
        ((__local number*)next->weights[first_k + k])[fetched_line(item, i)] =
            number_in(&p, &weight_runs[i], k, weights_are_vectors, WEIGHTS_ZERO(&p));
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (is_split(shares)) {
    store_share(&p, &tile, shares, item, sums);
    return;
  }
  store_sums(&p, &tile, item, sums, dst_is_vector);
  redo_nonfinite(&p, &tile, item, sums);
}
