// A team is 2^team_bits neighbouring work-items that share one dense row. Each holds HELD of its elements at a
// time; a row that needs more is read again for each pass.
#include "quads.h"

#define LEADERS 8

// `partials` has two floats for each work-item. It is an argument because PoCL 3.1 gave wrong sums, now and
// then, with a local array that was declared in the kernel and passed to a function.
#define ROWS int rows, int length, int team_bits, int is_aligned, __local float* partials

// A team past the last row repeats it, since it must meet the barriers, and stores nothing.
#define FIND_ROW                                                                                   \
  const int team = 1 << team_bits, member = get_local_id(0) & (team - 1);                          \
  const int own_row = (int)get_group_id(0) * (GROUP >> team_bits) + ((int)get_local_id(0) >> team_bits); \
  const int row = min(own_row, rows - 1)

// `start` is the place in the row of the team's first held element.
#define FOR_EACH_STRETCH(start) _Pragma("unroll 1") for (int start = 0; start < length; start += HELD * team)
#define PLACE(start, i) ((start) + (is_aligned ? ((i) / 4 * team + member) * 4 + (i) % 4 : (i) * team + member))

// Four of the held floats, from number `i` on, of the row at `first`. Past its end they are `filler`.
FUNCTION void load_held(__global const uchar* data, int first, int bytes, int start, int i, int team, int member,
                        int length, int is_aligned, float filler, float* values) {
  uint bits[4];
  if (is_aligned) {
    load_quad(data, first + min(PLACE(start, i), length - 4), bytes, bits);
    UNROLLED(lane, 4) values[lane] = PLACE(start, i) < length ? to_float(bits[lane], bytes) : filler;
  } else {
    UNROLLED(lane, 4) bits[lane] = load_one(data, first + min(PLACE(start, i + lane), length - 1), bytes);
    UNROLLED(lane, 4) values[lane] = PLACE(start, i + lane) < length ? to_float(bits[lane], bytes) : filler;
  }
}

// The test of `is_aligned` stands outside the loop, so that nothing comes between the loads.
#define LOAD_STRETCH(data, first, start, filler, values)                                                          \
  if (is_aligned) {                                                                                                \
    UNROLLED(k, HELD / 4) load_held(data, first, SRC_BYTES, start, 4 * k, team, member, length, 1, filler, values + 4 * k); \
  } else {                                                                                                         \
    UNROLLED(k, HELD / 4) load_held(data, first, SRC_BYTES, start, 4 * k, team, member, length, 0, filler, values + 4 * k); \
  }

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
