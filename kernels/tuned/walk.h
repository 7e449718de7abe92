// Finds a work-item's place in up to three tensors, from the arguments that gpu::Walk adds.
// A work-item has REPEATS places, far apart, so that it has several loads in flight for one search.
#include "streaming.h"

#define WALK_AXIS(i) DIVISOR(extent##i), int step##i##_x, int step##i##_y, int step##i##_z
#define WALK                                                                                               \
  int items, int rank, WALK_AXIS(0), WALK_AXIS(1), WALK_AXIS(2), WALK_AXIS(3), WALK_AXIS(4), WALK_AXIS(5), \
      int repeated_axis, int repeated_extent, int repeat_step, int repeat_x, int repeat_y, int repeat_z

#define WALK_ALONG(i, place)                                      \
  if (i < rank) {                                                 \
    const int at = PEEL(rest, extent##i);                         \
    place.xyz += at * (int3)(step##i##_x, step##i##_y, step##i##_z); \
    if (i == repeated_axis) place.w = at;                         \
  }

// Declares `place`, whose x, y and z are the offsets into the tensors. `item` is below `items`.
#define FIND_PLACE(place, item)                                                            \
  int4 place = 0;                                                                          \
  {                                                                                        \
    int rest = item;                                                                       \
    WALK_ALONG(0, place) WALK_ALONG(1, place) WALK_ALONG(2, place) WALK_ALONG(3, place)    \
    WALK_ALONG(4, place) WALK_ALONG(5, place)                                              \
  }

#define HAS_REPEAT(place, i) (i == 0 || place.w + i * repeat_step < repeated_extent)
