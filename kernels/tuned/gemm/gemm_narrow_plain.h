// The products of gemm_narrow.cl in plain arithmetic. A work-item has all columns of its cells.

#define OWN_CELLS PLACES
#define OWN_COLUMNS COLUMNS
// A run in local memory, which lies in PIECES arrays.
#define PIECES (RUN / 4)
typedef number4 Piece;

INLINE int own_cell(int item, int i) { return item + i * ITEMS; }
INLINE int own_column(int item, int j) { return j; }

LARGE Piece piece_of(const Problem* p, const Run* run, int piece, bool is_vector, int zero) {
  const int i = 4 * piece;
  return (number4)(number_in(p, run, i, is_vector, zero), number_in(p, run, i + 1, is_vector, zero),
                   number_in(p, run, i + 2, is_vector, zero), number_in(p, run, i + 3, is_vector, zero));
}

LARGE void multiply_tap(int item, __local const number4* pixels, const int places[PLACES],
                         __local const number4* weights, number sums[PLACES][COLUMNS]) {
  number4 x[PLACES];
#pragma unroll
  for (int i = 0; i < PLACES; ++i) x[i] = pixels[places[i]];
#pragma unroll
  for (int j = 0; j < COLUMNS; ++j) {
    const number4 w = weights[j];
#pragma unroll
    for (int i = 0; i < PLACES; ++i) {
      sums[i][j] = multiply_and_add(x[i].y, w.y, multiply_and_add(x[i].x, w.x, sums[i][j]));
      sums[i][j] = multiply_and_add(x[i].w, w.w, multiply_and_add(x[i].z, w.z, sums[i][j]));
    }
  }
}
