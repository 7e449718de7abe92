// A pooling window over up to four spatial axes, each of which has one slot in the host's lists. Spare slots
// have one tap and a stride of 0. The part of the window inside src is walked as rows along the last slot.
#define SLOTS 4

// How many taps, `spacing` apart from `start` on, lie before `position`.
FUNCTION index_t taps_before(index_t position, index_t start, index_t spacing, index_t most) {
  if (position <= start) return 0;
  index_t count = (position - start - 1) / spacing + 1;
  return count < most ? count : most;
}

#define START(slot) (at[slot_axis[slot]] * stride[slot] - before[slot])
#define TAPS_BEFORE(position, slot) taps_before(position, START(slot), dilation[slot], taps[slot])

// Declares where in src the first tap inside it lies, how many are inside along each slot, and their rows.
#define FIND_WINDOW(corner, held, rows)                                         \
  index_t corner = src_offset, held[SLOTS];                                     \
  for (int axis = 0; axis < RANK; ++axis) corner += at[axis] * channel_stride[axis]; \
  for (int slot = 0; slot < SLOTS; ++slot) {                                    \
    index_t skipped = TAPS_BEFORE(0, slot);                                     \
    held[slot] = TAPS_BEFORE(extent[slot], slot) - skipped;                     \
    if (held[slot] > 0) corner += (START(slot) + skipped * dilation[slot]) * pitch[slot]; \
  }                                                                             \
  index_t rows = held[0] * held[1] * held[2]

// From the window's corner to the start of one of its rows.
FUNCTION index_t row_offset(index_t row, index_t held[SLOTS], index_t tap_pitch[SLOTS]) {
  index_t plane = row / held[2];
  return (plane / held[1]) * tap_pitch[0] + (plane % held[1]) * tap_pitch[1] + (row % held[2]) * tap_pitch[2];
}
