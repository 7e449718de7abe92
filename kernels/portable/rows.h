// A work-item has one row, and a launch takes its elements from FIRST up to LAST. A long row takes several
// launches, which hand on a state, so that none meets a watchdog or a limit on loops. `src` has a row's shape.

// How far a row's k-th element lies from its first.
FUNCTION index_t row_offset(index_t k, index_t shape[RANK], index_t stride[RANK]) {
  index_t offset = 0;
  for (int axis = RANK - 1; axis >= 0; --axis) {
    if (shape[axis] == 1) continue;
    offset += k % shape[axis] * stride[axis];
    k /= shape[axis];
  }
  return offset;
}

#define FIRST CAST(index_t, stretch_begin)
#define LAST CAST(index_t, stretch_end)
#define ROW_ELEMENT(k) src_load(src_of(at) + row_offset(k, src_shape, src_stride))
