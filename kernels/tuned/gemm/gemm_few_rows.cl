// A matrix product of few rows, whose time goes to reading the weights. A group has ROWS rows. Each of its `teams`
// has RUN columns, and its members share the depth. A member fetches a square of RUN runs of weights at a time.
// Those lie along the depth or, with ACROSS, across the columns.

#include "gemm_run.h"

typedef struct {
  Run weights[RUN], rows[ROWS];
} Square;

#define SETTINGS_PARAMETERS int ACROSS_argument, int IS_VECTOR_argument
#define SETTINGS ACROSS, IS_VECTOR

LARGE void fetch_square(const Problem* p, SETTINGS_PARAMETERS, int first_row, int first_column, int first_k,
                        Square* square) {
  const Strides at = p->weights_at;
  const uint corner = at.offset + first_column * at.image + first_k * at.last;
  const int columns = p->columns - first_column, depth = p->depth - first_k;
  UNROLL
  for (int i = 0; i < RUN; ++i) {
    const int count = ACROSS ? (i < depth) * columns : (i < columns) * depth;
    square->weights[i] = fetch_run(p->weights, corner + i * (ACROSS ? at.last : at.image), ACROSS ? at.image : at.last,
                                   count, IS_VECTOR, WEIGHTS_ZERO(p));
  }
  UNROLL
  for (int r = 0; r < ROWS; ++r) {
    const uint row = p->src_at.offset + (p->x.origin + first_row + r) * p->src_at.x;
    square->rows[r] = fetch_run(p->src, row + first_k * p->src_at.last, p->src_at.last,
                                (first_row + r < p->x.outputs) * depth, IS_VECTOR, SRC_ZERO(p));
  }
}

LARGE void multiply_square(const Problem* p, SETTINGS_PARAMETERS, const Square* square, number sums[ROWS][RUN]) {
  UNROLL
  for (int k = 0; k < RUN; ++k) {
    UNROLL
    for (int c = 0; c < RUN; ++c) {
      const number weight =
          number_in(p, &square->weights[ACROSS ? k : c], ACROSS ? c : k, IS_VECTOR, WEIGHTS_ZERO(p));
      UNROLL
      for (int r = 0; r < ROWS; ++r) {
        const number value = number_in(p, &square->rows[r], k, IS_VECTOR, SRC_ZERO(p));
        sums[r][c] = multiply_and_add(value, weight, sums[r][c]);
      }
    }
  }
}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm_few_rows(
    PROBLEM_PARAMETERS, DIVISOR_PARAMETERS(bands), DIVISOR_PARAMETERS(strips), DIVISOR_PARAMETERS(teams),
    SETTINGS_PARAMETERS) {
  // The odd length spreads the work-items that add them up over the banks.
  __local number partial_sums[ROWS * RUN][ITEMS + 1];
  Problem p = PROBLEM;
  const Divisor teams = DIVISOR(teams);
  int batch = get_group_id(0);
  const int first_row = take_digit(&batch, (Divisor)DIVISOR(bands)) * ROWS;
  const int first_column = take_digit(&batch, (Divisor)DIVISOR(strips)) * teams.value * RUN;
  select_batch(&p, batch);

  const int item = get_local_id(0), members = quotient(ITEMS, teams);
  int member = item;
  const int own_column = first_column + take_digit(&member, teams) * RUN;
  number sums[ROWS][RUN] = {{0}};
  // A square is fetched in the turn before its use, or a compiler would save registers by waiting for each run.
  Square square;
  fetch_square(&p, SETTINGS, first_row, own_column, member * RUN, &square);
#pragma unroll 1
  for (int k = member * RUN; k < p.depth; k += members * RUN) {
    multiply_square(&p, SETTINGS, &square, sums);
    fetch_square(&p, SETTINGS, first_row, own_column, k + members * RUN, &square);
  }
  UNROLL
  for (int i = 0; i < ROWS * RUN; ++i) partial_sums[i][item] = sums[i / RUN][i % RUN];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int output = item; output < ROWS * RUN * teams.value; output += ITEMS) {
    const int i = output % (ROWS * RUN), team = output / (ROWS * RUN);
    const int row = first_row + i / RUN, column = first_column + team * RUN + i % RUN;
    if (row >= p.x.outputs || column >= p.columns) continue;
    const number bias = bias_of(&p, row, column);
    number sum = 0;
#ifdef GPU
#pragma unroll 8
#endif
    for (int other = 0; other < members; ++other) sum += partial_sums[i][other * teams.value + team];
    p.dst[p.dst_at.offset + row * p.dst_at.x + column * p.dst_at.last] = result_of(&p, sum, bias, column);
  }
}
