// The GEMM core on NVIDIA's tensor cores, for f16 and bf16. STAGES slices of 32 along the depth travel to
// local memory by asynchronous copies of 16 bytes. Each warp multiplies a part of the tile in pieces of 16 rows
// by 8 columns, of which a lane holds rows lane / 4 and 8 further, at columns 2 * (lane % 4) and 1 further.
// Three headers hold the instructions: wgmma for sm_90, mma.sync for other NVIDIA GPUs, and plain arithmetic.

#include "gemm_tile.h"

#define RUN 8
#define STEP 32
#ifdef WGMMA
#define WARPS_DOWN 4
#else
#define WARPS_DOWN 2
#endif
#define WARP_COLUMNS (TILE_COLUMNS / (ITEMS / 32 / WARPS_DOWN))
#define PIECES_DOWN (TILE_ROWS / WARPS_DOWN / 16)
#define PIECES_ACROSS (WARP_COLUMNS / 8)

// Local memory is counted in runs of 8 elements.
#define SRC_SLICE (4 * TILE_ROWS)
#define STAGE (SRC_SLICE + 4 * TILE_COLUMNS)
#define RUNS_ACROSS (TILE_COLUMNS / RUN)
#define SRC_RUNS (4 * TILE_ROWS / ITEMS)
#define WEIGHT_RUNS (4 * TILE_COLUMNS / ITEMS)
// In the end it holds the results, a row to a PITCH. With PTX each row's offset in the output follows them;
// without, they keep to the 32 KiB that every full-profile device has.
#ifdef PTX
#define PITCH (RUNS_ACROSS + 1)
#define RESULT_RUNS (TILE_ROWS * PITCH + TILE_ROWS / 4)
#define ROW_OFFSET(row) ((__local const uint*)(results + TILE_ROWS * PITCH))[row]
#else
#define PITCH RUNS_ACROSS
#define RESULT_RUNS (TILE_ROWS * PITCH)
#define ROW_OFFSET(row) row_offset(p, tile, row)
#endif
#define NO_OUTPUT 0xffffffffu

// Whether the weights' runs lie across the columns, and not along the depth.
#ifndef ACROSS
#define ACROSS weights_lie_across
#endif

// Where a run lies in a slice. Eight that are read together fall into different banks.
// These are the orders that wgmma calls 64-byte and 128-byte swizzling.
INLINE int run_along(int line, int run) { return line * 4 + (run ^ (line >> 1 & 3)); }
INLINE int run_across(int k, int run) { return (run / 8 * STEP + k) * 8 + ((run ^ k) & 7); }

INLINE int warp_row(int item) { return item / 32 % WARPS_DOWN * 16; }
INLINE int warp_column(int item) { return item / 32 / WARPS_DOWN * WARP_COLUMNS; }
// `i` counts a lane's rows, and `j` its columns.
INLINE int own_row(int item, int i) { return warp_row(item) + i / 2 * 16 * WARPS_DOWN + i % 2 * 8 + item % 32 / 4; }
INLINE int own_column(int item, int j) { return warp_column(item) + j / 2 * 8 + item % 4 * 2 + j % 2; }

typedef float Sums[2 * PIECES_DOWN][2 * PIECES_ACROSS];

#ifdef PTX
#include "gemm_async.h"
#ifdef WGMMA
#include "gemm_mma_wgmma.h"
#else
#include "gemm_mma_sync.h"
#endif
#else
#include "gemm_mma_plain.h"
#endif

// What a work-item copies in each step.
typedef struct {
  Source sources[SRC_RUNS];
  uint columns[WEIGHT_RUNS];
  Cursor at;
  // These change with the tap.
  bool is_inside[SRC_RUNS], has_tap;
  uint src_tap, weights_tap;
} Copier;

LARGE void enter_tap(Copier* copier, const Problem* p, const Tile* tile) {
  copier->has_tap = has_tap(tile, copier->at);
  UNROLL
  for (int i = 0; i < SRC_RUNS; ++i)
    copier->is_inside[i] = copier->has_tap && reads_image(p, copier->sources[i], copier->at);
  copier->src_tap = tap_distance(p, copier->at);
  copier->weights_tap = tap_weights(p, tile, copier->at);
}

LARGE Copier make_copier(const Problem* p, const Tile* tile, int item, bool across, int start) {
  Copier copier;
  UNROLL
  for (int i = 0; i < SRC_RUNS; ++i) copier.sources[i] = source_of(p, tile, (item + i * ITEMS) / 4);
  UNROLL
  for (int i = 0; i < WEIGHT_RUNS; ++i) {
    const int run = item + i * ITEMS;
    copier.columns[i] = across ? min(tile->first_column + run % RUNS_ACROSS * RUN, p->columns - RUN) +
                                     run / RUNS_ACROSS * p->weights_at.last
                               : column_of(p, tile, run / 4) * p->weights_at.image;
  }
  // With weights that lie across, each tap takes whole steps and all work-items share one cursor.
  copier.at = (Cursor){0, 0, 0};
  advance(&copier.at, p, tile, across ? STEP : RUN, start + (across ? 0 : item % 4 * RUN));
  enter_tap(&copier, p, tile);
  return copier;
}

LARGE void copy_step(Copier* copier, const Problem* p, const Tile* tile, int item, bool across,
                      __local uint4* stage) {
  const int k = copier->at.k + (across ? item % 4 * RUN : 0);
  UNROLL
  for (int i = 0; i < SRC_RUNS; ++i) {
    copy_run(stage + run_along(item / 4, item % 4) + i * ITEMS,
             p->src + (copier->sources[i].offset + copier->src_tap + k),
             copier->is_inside[i] && (!across || k < p->depth));
  }
  const uint first = copier->weights_tap + copier->at.k * (across ? p->weights_at.last : 1);
  UNROLL
  for (int i = 0; i < WEIGHT_RUNS; ++i) {
    const int row = item / RUNS_ACROSS + i * (ITEMS / RUNS_ACROSS);
    const int place = across ? run_across(row, item % RUNS_ACROSS) : run_along(item / 4, item % 4) + i * ITEMS;
    copy_run(stage + SRC_SLICE + place, p->weights + (first + copier->columns[i]),
             copier->has_tap && (!across || copier->at.k + row < p->depth));
  }
  end_copies();
  if (advance(&copier->at, p, tile, across ? STEP : RUN, STEP)) enter_tap(copier, p, tile);
}

LARGE void store_share(const Problem* p, const Tile* tile, Shares shares, int item, Sums sums) {
  UNROLL
  for (int i = 0; i < 2 * PIECES_DOWN; ++i) {
    Pixel output;
    if (!output_of(p, tile, own_row(item, i), &output)) continue;
    __global float* row = partial_sums_of(p, shares, tile->batch, output, own_share());
    UNROLL
    for (int j = 0; j < 2 * PIECES_ACROSS; j += 2) {
      const int column = tile->first_column + own_column(item, j);
      if ((column & -4) < p->columns) *(__global float2*)(row + column) = (float2)(sums[i][j], sums[i][j + 1]);
    }
  }
}

LARGE void stage_results(const Problem* p, const Tile* tile, int item, Sums sums, bool bias_varies,
                          __local uint4* results) {
  UNROLL
  for (int j = 0; j < 2 * PIECES_ACROSS; j += 2) {
    const int low = column_of(p, tile, own_column(item, j)), high = column_of(p, tile, own_column(item, j + 1));
    float low_bias = bias_of(p, 0, low), high_bias = bias_of(p, 0, high);
    UNROLL
    for (int i = 0; i < 2 * PIECES_DOWN; ++i) {
      const int row = own_row(item, i);
      if (bias_varies) {
        const int x = min(tile->first_row + row, p->x.outputs - 1);
        low_bias = bias_of(p, x, low), high_bias = bias_of(p, x, high);
      }
      ((__local uint*)(results + row * PITCH))[own_column(item, j) / 2] =
          pair_of_results(p, sums[i][j], low_bias, sums[i][j + 1], high_bias);
    }
  }
}

LARGE void redo_nonfinite(const Problem* p, const Tile* tile, int item, Sums sums, __local uint4* results) {
  if (!p->skips_border) return;
  float total = 0;
  UNROLL
  for (int i = 0; i < 4 * PIECES_DOWN * PIECES_ACROSS; ++i) total += sums[i % (2 * PIECES_DOWN)][i / (2 * PIECES_DOWN)];
  if (!isnan(total)) return;
#pragma unroll 1
  for (int j = 0; j < 2 * PIECES_ACROSS; ++j) {
    const int column = tile->first_column + own_column(item, j);
    if (column >= p->columns || !has_nonfinite_weight(p, column)) continue;
#pragma unroll 1
    for (int i = 0; i < 2 * PIECES_DOWN; ++i) {
      Pixel output;
      if (output_of(p, tile, own_row(item, i), &output))
        ((__local ushort*)(results + own_row(item, i) * PITCH))[own_column(item, j)] = plain_result(p, output, column);
    }
  }
}

INLINE uint row_offset(const Problem* p, const Tile* tile, int row) {
  Pixel output;
  return output_of(p, tile, row, &output) ? offset_of(p->dst_at, output) : NO_OUTPUT;
}

// For rows that are not in aligned runs: neighbouring work-items store neighbouring elements.
LARGE void store_elements(const Problem* p, const Tile* tile, int item, __local const uint4* results) {
  const int column = tile->first_column + item % TILE_COLUMNS;
  if (column >= p->columns) return;
#ifdef GPU
#pragma unroll 8
#endif
  for (int i = 0; i < TILE_ROWS; i += ITEMS / TILE_COLUMNS) {
    const int row = i + item / TILE_COLUMNS;
    const uint first = ROW_OFFSET(row);
    const element result = ((__local const element*)(results + row * PITCH))[item % TILE_COLUMNS];
    if (first != NO_OUTPUT) p->dst[first + column * p->dst_at.last] = result;
  }
}

// Neighbouring work-items store what is adjacent in the output: the runs of a row, or else rows.
LARGE void store_results(const Problem* p, const Tile* tile, int item, __local const uint4* results,
                          bool dst_is_vector) {
  const bool along_rows = p->dst_at.last < p->dst_at.x || p->dst_at.last == 1;
  if (along_rows && !dst_is_vector) {
    store_elements(p, tile, item, results);
    return;
  }
#ifdef GPU
#pragma unroll 4
#endif
  for (int run = item; run < TILE_ROWS * RUNS_ACROSS; run += ITEMS) {
    const int row = along_rows ? run / RUNS_ACROSS : run % TILE_ROWS;
    const int in_row = along_rows ? run % RUNS_ACROSS : run / TILE_ROWS;
    const int column = tile->first_column + in_row * RUN;
    if (column >= p->columns) continue;
    const uint first = ROW_OFFSET(row);
    if (first == NO_OUTPUT) continue;
    const uint offset = first + column * p->dst_at.last;
    const uint4 pairs = results[row * PITCH + in_row];
    if (dst_is_vector && column + RUN <= p->columns) {
      *(__global uint4*)(p->dst + offset) = pairs;
      continue;
    }
    const uint words[4] = {pairs.x, pairs.y, pairs.z, pairs.w};
    UNROLL
    for (int c = 0; c < RUN; ++c) {
      if (column + c < p->columns) p->dst[offset + c * p->dst_at.last] = words[c / 2] >> c % 2 * 16;
    }
  }
}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm_mma(
    PROBLEM_PARAMETERS, TILING_PARAMETERS, SHARES_PARAMETERS, int weights_lie_across, int dst_is_vector) {
  __local uint4 memory[STAGES * STAGE > RESULT_RUNS ? STAGES * STAGE : RESULT_RUNS] __attribute__((aligned(1024)));
  Problem p = PROBLEM;
  const Tile tile = select_tile(&p, (Tiling)TILING);
  const int item = get_local_id(0) % ITEMS;
  const Shares shares = SHARES;
  const Steps steps = steps_of(&p, &tile, shares, ACROSS ? STEP : RUN, STEP);

  Copier copier = make_copier(&p, &tile, item, ACROSS, steps.start);
  UNROLL
  for (int stage = 0; stage < STAGES; ++stage) copy_step(&copier, &p, &tile, item, ACROSS, memory + stage * STAGE);
  Sums sums = {{0}};

  // A slice is free for the next copy once begin_products has read it.
#pragma unroll 1
  for (int step = 0, stage = 0; step < steps.count; ++step, stage = stage + 1 < STAGES ? stage + 1 : 0) {
    Held held;
    await_oldest_copies();
    barrier(CLK_LOCAL_MEM_FENCE);
    begin_products(&p, &tile, item, ACROSS, memory + stage * STAGE, &held, sums);
    barrier(CLK_LOCAL_MEM_FENCE);
    copy_step(&copier, &p, &tile, item, ACROSS, memory + stage * STAGE);
    finish_products(&held, sums);
  }
  await_all_copies();
  barrier(CLK_LOCAL_MEM_FENCE);

  if (is_split(shares)) {
    store_share(&p, &tile, shares, item, sums);
    return;
  }
#ifdef PTX
  for (int row = item; row < TILE_ROWS; row += ITEMS)
    ((__local uint*)(memory + TILE_ROWS * PITCH))[row] = row_offset(&p, &tile, row);
#endif
  if (p.bias_at.x != 0) {
    stage_results(&p, &tile, item, sums, true, memory);
  } else {
    stage_results(&p, &tile, item, sums, false, memory);
  }
  redo_nonfinite(&p, &tile, item, sums, memory);
  barrier(CLK_LOCAL_MEM_FENCE);
  store_results(&p, &tile, item, memory, dst_is_vector);
}
