// A work-group computes TILE_ROWS pixels by TILE_COLUMNS columns. Its pixels all lie in one phase: a period
// apart, where they share their taps.

#include "gemm_shares.h"

typedef struct {
  Divisor column_tiles, phases_x, phases_y, row_tiles;
  // The pixels of one phase.
  Divisor across, down;
} Tiling;

#define TILING_PARAMETERS                                                                     \
  DIVISOR_PARAMETERS(column_tiles), DIVISOR_PARAMETERS(phases_x), DIVISOR_PARAMETERS(phases_y), \
      DIVISOR_PARAMETERS(row_tiles), DIVISOR_PARAMETERS(across), DIVISOR_PARAMETERS(down)
#define TILING \
  {DIVISOR(column_tiles), DIVISOR(phases_x), DIVISOR(phases_y), DIVISOR(row_tiles), DIVISOR(across), DIVISOR(down)}

typedef struct {
  int batch, first_row, first_column, phase_y, phase_x;
  Taps y, x;
  Divisor across, down;
} Tile;

// Groups that read the same pixels follow each other, so that they meet in the cache.
LARGE Tile select_tile(Problem* p, Tiling tiling) {
  int group = get_group_id(0);
  Tile tile = {.across = tiling.across, .down = tiling.down};
  tile.first_column = take_digit(&group, tiling.column_tiles) * TILE_COLUMNS;
  tile.phase_x = take_digit(&group, tiling.phases_x);
  tile.phase_y = take_digit(&group, tiling.phases_y);
  tile.first_row = take_digit(&group, tiling.row_tiles) * TILE_ROWS;
  tile.y = taps_of(p->y, tile.phase_y);
  tile.x = taps_of(p->x, tile.phase_x);
  tile.batch = group;
  select_batch(p, group);
  return tile;
}

LARGE Pixel pixel_in_phase(const Tile* tile, int row) {
  Pixel pixel = {tile->first_row + row};
  pixel.x = take_digit(&pixel.image, tile->across);
  pixel.y = take_digit(&pixel.image, tile->down);
  return pixel;
}

// False for a row that overhangs the output.
LARGE bool output_of(const Problem* p, const Tile* tile, int row, Pixel* output) {
  *output = pixel_in_phase(tile, row);
  output->y = output->y * p->y.period.value + tile->phase_y;
  output->x = output->x * p->x.period.value + tile->phase_x;
  return output->image < p->images && output->y < p->y.outputs && output->x < p->x.outputs;
}

// What a row's first tap reads.
typedef struct {
  int y, x;
  uint offset;
} Source;

// A row past the last image reads that image again.
LARGE Source source_of(const Problem* p, const Tile* tile, int row) {
  Pixel pixel = pixel_in_phase(tile, row);
  pixel.image = min(pixel.image, p->images - 1);
  pixel.y = pixel.y * p->y.step + tile->y.input;
  pixel.x = pixel.x * p->x.step + tile->x.input;
  return (Source){pixel.y, pixel.x, offset_of(p->src_at, pixel)};
}

// A place along a sum, which runs over the taps and within each over the depth, rounded up to whole runs.
typedef struct {
  int k, y, x;
} Cursor;

INLINE int padded_depth(const Problem* p, int run) { return (p->depth + run - 1) & -run; }

// A group's share of the sum: `count` steps, which may be none, from the term `start` on.
typedef struct {
  int start, count;
} Steps;

INLINE int own_share(void) { return get_group_id(1); }

INLINE Steps steps_of(const Problem* p, const Tile* tile, Shares shares, int run, int step) {
  const int all = ((uint)tile->y.count * tile->x.count * padded_depth(p, run) + step - 1) / step;
  if (!is_split(shares)) return (Steps){0, all};
  const int each = quotient(all + shares.count.value - 1, shares.count);
  const int first = own_share() * each;
  return (Steps){first * step, min(each, all - first)};
}

// True if it moved to another tap.
LARGE bool advance(Cursor* at, const Problem* p, const Tile* tile, int run, int distance) {
  at->k += distance;
  if (at->k < p->depth) return false;
#pragma unroll 1
  do {
    at->k -= padded_depth(p, run);
    if (++at->x >= tile->x.count) at->x = 0, ++at->y;
  } while (at->k >= p->depth);
  return true;
}

INLINE bool has_tap(const Tile* tile, Cursor at) { return at.y < tile->y.count && tile->x.count > 0; }

INLINE bool reads_image(const Problem* p, Source source, Cursor at) {
  return within(source.y + at.y * p->y.dilation, p->y.inputs) &&
         within(source.x + at.x * p->x.dilation, p->x.inputs);
}

// From a source's offset to what the cursor's tap reads.
INLINE uint tap_distance(const Problem* p, Cursor at) {
  return at.y * p->y.dilation * p->src_at.y + at.x * p->x.dilation * p->src_at.x;
}

// Of column 0 at depth 0.
INLINE uint tap_weights(const Problem* p, const Tile* tile, Cursor at) {
  const Pixel tap = {0, tile->y.first + at.y * p->y.period.value, tile->x.first + at.x * p->x.period.value};
  return offset_of(p->weights_at, tap);
}

// A column past the last stands for the last.
INLINE int column_of(const Problem* p, const Tile* tile, int column) {
  return min(tile->first_column + column, p->columns - 1);
}
