// A transposed convolution with few output channels, which would leave most of a tile's columns empty.
// The outputs of one period read the same pixels, so its phases join the channels as COLUMNS. Such a period is
// a cell; a group takes a rectangle of cells, and holds the pixels that they read in local memory, a run of
// the depth at a time. One launch has only phases with equally many taps.

#include "gemm_run.h"

// The cells whose pixels a work-item points at.
#define PLACES (CELLS / ITEMS)
#define PIXELS_EACH (PIXELS / ITEMS)
#define ENTRIES_EACH (ENTRIES / ITEMS)

#if defined(PTX) && ELEMENT_BYTES == 2
#include "gemm_narrow_mma.h"
#else
#include "gemm_narrow_plain.h"
#endif

// The launch's phases and their taps, and the groups' rectangles, along one axis.
typedef struct {
  int first_phase, first_cell;
  Divisor phases, taps, cells, pixels, rectangles;
} Side;

#define SIDE_PARAMETERS(s)                                                                               \
  int s##_first_phase, int s##_first_cell, DIVISOR_PARAMETERS(s##_phases), DIVISOR_PARAMETERS(s##_taps), \
      DIVISOR_PARAMETERS(s##_cells), DIVISOR_PARAMETERS(s##_pixels), DIVISOR_PARAMETERS(s##_rectangles)
#define SIDE(s)                                                                                       \
  {s##_first_phase, s##_first_cell, DIVISOR(s##_phases), DIVISOR(s##_taps), DIVISOR(s##_cells), \
   DIVISOR(s##_pixels), DIVISOR(s##_rectangles)}

// A column's channel, and its phase in y and x.
LARGE Pixel phase_of(int column, Divisor channels, Side down, Side across) {
  Pixel phase;
  phase.image = take_digit(&column, channels);
  phase.x = take_digit(&column, across.phases) + across.first_phase;
  phase.y = column + down.first_phase;
  return phase;
}

// False for a cell or a phase outside the output.
LARGE bool output_of(const Problem* p, int image, Side down, Side across, int cell, Pixel phase, Pixel* output) {
  const int x = take_digit(&cell, across.cells);
  *output = (Pixel){image, (down.first_cell + cell) * p->y.period.value + phase.y - p->y.origin,
                    (across.first_cell + x) * p->x.period.value + phase.x - p->x.origin};
  return cell < down.cells.value && within(output->y, p->y.outputs) && within(output->x, p->x.outputs);
}

// `depth_used` is 0 for phases that no tap reaches.
__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm_narrow(
    PROBLEM_PARAMETERS, SIDE_PARAMETERS(down), SIDE_PARAMETERS(across), DIVISOR_PARAMETERS(channels),
    DIVISOR_PARAMETERS(column_tiles), DIVISOR_PARAMETERS(batch_images), int depth_used, int src_is_vector) {
  __local Piece pixels[PIECES][PIXELS];
  // An entry is one tap of one column.
  __local Piece entries[PIECES][ENTRIES];
  Problem p = PROBLEM;
  Side down = SIDE(down), across = SIDE(across);
  const Divisor channels = DIVISOR(channels);
  const int item = get_local_id(0) % ITEMS;
  const int all_columns = channels.value * down.phases.value * across.phases.value;

  int group = get_group_id(0);
  const int first_column = take_digit(&group, (Divisor)DIVISOR(column_tiles)) * COLUMNS;
  across.first_cell += take_digit(&group, across.rectangles) * across.cells.value;
  down.first_cell += take_digit(&group, down.rectangles) * down.cells.value;
  const int image = take_digit(&group, (Divisor)DIVISOR(batch_images));
  select_batch(&p, group);

  // Tap t of a cell reads the pixel t before it.
  uint pixel_offsets[PIXELS_EACH], entry_offsets[ENTRIES_EACH];
  bool has_pixel[PIXELS_EACH], has_entry[ENTRIES_EACH];
  UNROLL
  for (int i = 0; i < PIXELS_EACH; ++i) {
    int y = item + i * ITEMS;
    const int x = take_digit(&y, across.pixels);
    const Pixel pixel = {image, down.first_cell + y + 1 - down.taps.value, across.first_cell + x + 1 - across.taps.value};
    pixel_offsets[i] = offset_of(p.src_at, pixel);
    has_pixel[i] = y < down.pixels.value && within(pixel.y, p.y.inputs) && within(pixel.x, p.x.inputs);
  }
  UNROLL
  for (int i = 0; i < ENTRIES_EACH; ++i) {
    const int column = first_column + (item + i * ITEMS) % COLUMNS;
    int y = (item + i * ITEMS) / COLUMNS;
    const int x = take_digit(&y, across.taps);
    Pixel tap = phase_of(column, channels, down, across);
    tap.y += (down.taps.value - 1 - y) * p.y.period.value;
    tap.x += (across.taps.value - 1 - x) * p.x.period.value;
    entry_offsets[i] = offset_of(p.weights_at, tap);
    has_entry[i] = y < down.taps.value && column < all_columns;
  }
  int places[PLACES];
  UNROLL
  for (int i = 0; i < PLACES; ++i) {
    int y = item + i * ITEMS;
    const int x = take_digit(&y, across.cells);
    places[i] = y < down.cells.value ? y * across.pixels.value + x : 0;
  }
  number sums[OWN_CELLS][OWN_COLUMNS] = {{0}};

#pragma unroll 1
  for (int k = 0; k < depth_used + RUN; k += RUN) {
    Run pixel_runs[PIXELS_EACH], entry_runs[ENTRIES_EACH];
    UNROLL
    for (int i = 0; i < PIXELS_EACH; ++i) {
      pixel_runs[i] = fetch_run(p.src, pixel_offsets[i] + k * p.src_at.last, p.src_at.last,
                                has_pixel[i] ? depth_used - k : 0, src_is_vector, SRC_ZERO(&p));
    }
    UNROLL
    for (int i = 0; i < ENTRIES_EACH; ++i) {
      entry_runs[i] = fetch_run(p.weights, entry_offsets[i] + k * p.weights_at.last, p.weights_at.last,
                                has_entry[i] ? depth_used - k : 0, false, WEIGHTS_ZERO(&p));
    }

    const int taps_down = k > 0 && item / 32 * 32 < down.cells.value * across.cells.value ? down.taps.value : 0;
#pragma unroll 1
    for (int y = 0; y < taps_down; ++y) {
#pragma unroll 1
      for (int x = 0; x < across.taps.value; ++x) {
        UNROLL
        for (int i = 0; i < PIECES; ++i) {
          multiply_tap(item, pixels[i] + y * across.pixels.value + x, places,
                       entries[i] + (y * across.taps.value + x) * COLUMNS, sums);
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (int piece = 0; piece < PIECES; ++piece) {
      UNROLL
      for (int i = 0; i < PIXELS_EACH; ++i)
        pixels[piece][item + i * ITEMS] = piece_of(&p, &pixel_runs[i], piece, src_is_vector, SRC_ZERO(&p));
      UNROLL
      for (int i = 0; i < ENTRIES_EACH; ++i)
        entries[piece][item + i * ITEMS] = piece_of(&p, &entry_runs[i], piece, false, WEIGHTS_ZERO(&p));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  number total = 0;
  UNROLL
  for (int j = 0; j < OWN_COLUMNS; ++j) {
    const int column = first_column + own_column(item, j);
    if (column >= all_columns) continue;
    const Pixel phase = phase_of(column, channels, down, across);
    const number bias = bias_of(&p, 0, phase.image);
    UNROLL
    for (int i = 0; i < OWN_CELLS; ++i) {
      Pixel output;
      if (!output_of(&p, image, down, across, own_cell(item, i), phase, &output)) continue;
      p.dst[offset_of(p.dst_at, output) + phase.image * p.dst_at.last] = result_of(&p, sums[i][j], bias, phase.image);
      if (ELEMENT_BYTES > 1) total += sums[i][j];
    }
  }

#if ELEMENT_BYTES > 1
  if (!isnan(total)) return;
#pragma unroll 1
  for (int j = 0; j < OWN_COLUMNS; ++j) {
    const int column = first_column + own_column(item, j);
    const Pixel phase = phase_of(column, channels, down, across);
    if (column >= all_columns || !has_nonfinite_weight(&p, phase.image)) continue;
#pragma unroll 1
    for (int i = 0; i < OWN_CELLS; ++i) {
      Pixel output;
      if (output_of(&p, image, down, across, own_cell(item, i), phase, &output))
        p.dst[offset_of(p.dst_at, output) + phase.image * p.dst_at.last] = plain_result(&p, output, phase.image);
    }
  }
#endif
}
