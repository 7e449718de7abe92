// A team is 2^team_bits neighbouring work-items that share one dense row. Each holds HELD of its elements at a
// time; a row that needs more IS_LONG, and is read again for each pass.
#include "quads.h"

#define LEADERS 8

// `partials` has two floats for each work-item. It is an argument because PoCL 3.1 gave wrong sums, now and
// then, with a local array that was declared in the kernel and passed to a function.
#define ROWS int rows, int length, int team_bits, __local float* partials, int IS_ALIGNED_argument, int IS_LONG_argument

// A team past the last row repeats it, since it must meet the barriers, and stores nothing.
#define FIND_ROW                                                                                   \
  const int team = 1 << team_bits, member = get_local_id(0) & (team - 1);                          \
  const int own_row = (int)get_group_id(0) * (GROUP >> team_bits) + ((int)get_local_id(0) >> team_bits); \
  const int row = min(own_row, rows - 1)

// `start` is the place in the row of the team's first held element.
#define FOR_EACH_STRETCH(start) \
  _Pragma("unroll 1") for (int start = 0; IS_LONG ? start < length : start == 0; start += IS_LONG ? HELD * team : 1)
#define PLACE(start, i) ((start) + (IS_ALIGNED ? ((i) / 4 * team + member) * 4 + (i) % 4 : (i) * team + member))
// An aligned quad is in the row or past its end as a whole.
#define IS_IN_ROW(start, i) (PLACE(start, IS_ALIGNED ? (i) / 4 * 4 : (i)) < length)

// The held floats of the row at `first`. Past its end they repeat its last ones.
#define LOAD_STRETCH(data, first, start, values)                                                                      \
  {                                                                                                                   \
    uint bits[HELD];                                                                                                  \
    if (IS_ALIGNED) {                                                                                                 \
      UNROLLED(k, HELD / 4) load_quad(data, (first) + min(PLACE(start, 4 * k), length - 4), SRC_BYTES, bits + 4 * k); \
    } else {                                                                                                          \
      UNROLLED(i, HELD) bits[i] = load_one(data, (first) + min(PLACE(start, i), length - 1), SRC_BYTES);              \
    }                                                                                                                 \
    UNROLLED(i, HELD) values[i] = to_float(bits[i], SRC_BYTES);                                                       \
  }

// These two work on the kernel's `values`.
#define LOAD_SRC(start) LOAD_STRETCH(src, src_offset + row * length, start, values)
#define FILL_PAST_END(start, filler) UNROLLED(i, HELD) values[i] = IS_IN_ROW(start, i) ? values[i] : filler

FUNCTION float joined(float a, float b, bool takes_maximum) { return takes_maximum ? fmax(a, b) : a + b; }

// The sum or the maximum over the team, for each of its members.
FUNCTION float over_team(float value, bool takes_maximum, int team, __local float* partials) {
  const int item = get_local_id(0), member = item & (team - 1);
  partials[item] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (member < LEADERS) {
    for (int other = LEADERS; other < team; other += LEADERS)
      value = joined(value, partials[item + other], takes_maximum);
    partials[GROUP + item] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  value = partials[GROUP + item - member];
  UNROLLED(other, LEADERS) {
    if (other > 0 && other < team) value = joined(value, partials[GROUP + item - member + other], takes_maximum);
  }
  return value;
}

FUNCTION float over_held(const float values[HELD], float total, bool takes_maximum) {
  UNROLLED(i, HELD) total = joined(total, values[i], takes_maximum);
  return total;
}
