// A convolution with a square kernel and one input channel in each group. A work-item keeps the weights of
// CHANNELS groups, 1 or 4, that are adjacent in memory, and takes ROWS rows of `span` outputs with them.

#include "gemm_problem.h"

// A GPU gets the kernel's side and the stride along y compiled in. Elsewhere one program serves them all.
#ifdef TAPS
#define MOST_TAPS TAPS
#else
#define MOST_TAPS 7
#define TAPS p->y.taps
#define STEP p->y.step
#endif

// The channels of one pixel travel as one value.
#if CHANNELS == 1
typedef element Channels;
#define CHANNEL(pixel, c) pixel
#define JOINED(e) e[0]
#elif ELEMENT_BYTES == 1
typedef uint Channels;
#define CHANNEL(pixel, c) (pixel >> 8 * c)
#define JOINED(e) (e[0] | (uint)e[1] << 8 | (uint)e[2] << 16 | (uint)e[3] << 24)
#elif ELEMENT_BYTES == 2
typedef uint2 Channels;
#define CHANNEL(pixel, c) ((c < 2 ? pixel.x : pixel.y) >> c % 2 * 16)
#define JOINED(e) (uint2)(e[0] | (uint)e[1] << 16, e[2] | (uint)e[3] << 16)
#else
typedef uint4 Channels;
#define CHANNEL(pixel, c) (c < 2 ? (c == 0 ? pixel.x : pixel.y) : (c == 2 ? pixel.z : pixel.w))
#define JOINED(e) (uint4)(e[0], e[1], e[2], e[3])
#endif

typedef number Weights[MOST_TAPS][MOST_TAPS][CHANNELS];

// Each pixel is read once, and added to every row that it reaches.
LARGE void add_windows(const Problem* p, Pixel output, Weights weights, number sums[ROWS][CHANNELS]) {
  const Pixel first = {output.image, output.y * STEP + p->y.origin, output.x * p->x.step + p->x.origin};
  UNROLL
  for (int y = 0; y < (ROWS - 1) * STEP + TAPS; ++y) {
    UNROLL
    for (int x = 0; x < TAPS; ++x) {
      Channels pixel = (Channels)((element)SRC_ZERO(p) * 0x01010101u);
      const uint offset = offset_of(p->src_at, first) + y * p->src_at.y + x * p->src_at.x;
      if (within(first.y + y, p->y.inputs) && within(first.x + x, p->x.inputs))
        pixel = *(__global const Channels*)(p->src + offset);
      UNROLL
      for (int i = 0; i < ROWS; ++i) {
        if (!within(y - i * STEP, TAPS)) continue;
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) {
          sums[i][c] =
              multiply_and_add(number_of(p, CHANNEL(pixel, c), SRC_ZERO(p)), weights[y - i * STEP][x][c], sums[i][c]);
        }
      }
    }
  }
}

LARGE void convolve(const Problem* p, Pixel output, int column, int span) {
  Weights weights;
  number bias[CHANNELS];
  Problem groups[CHANNELS];
  UNROLL
  for (int c = 0; c < CHANNELS; ++c) {
    groups[c] = *p;
    select_group(&groups[c], c);
    bias[c] = bias_of(&groups[c], 0, column);
    UNROLL
    for (int tap = 0; tap < TAPS * TAPS; ++tap) {
      const uint offset = offset_of(groups[c].weights_at, (Pixel){column, tap / TAPS, tap % TAPS});
      weights[tap / TAPS][tap % TAPS][c] = number_of(p, p->weights[offset], WEIGHTS_ZERO(p));
    }
  }
#pragma unroll 1
  for (const int end = min(output.x + span, p->x.outputs); output.x < end; ++output.x) {
    number sums[ROWS][CHANNELS] = {{0}};
    add_windows(p, output, weights, sums);
    UNROLL
    for (int i = 0; i < ROWS; ++i) {
      element results[CHANNELS];
      UNROLL
      for (int c = 0; c < CHANNELS; ++c) results[c] = result_of(&groups[c], sums[i][c], bias[c], column);
      const uint offset = offset_of(p->dst_at, output) + i * p->dst_at.y + column * p->dst_at.last;
      if (output.y + i < p->y.outputs) *(__global Channels*)(p->dst + offset) = JOINED(results);
    }
  }
}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm_depthwise(
    PROBLEM_PARAMETERS, DIVISOR_PARAMETERS(channels), DIVISOR_PARAMETERS(group_columns), DIVISOR_PARAMETERS(bands),
    DIVISOR_PARAMETERS(spans), int span, int count, int channels_last) {
  if (get_global_id(0) >= count) return;
  int rest = get_global_id(0);
  int group = channels_last ? take_digit(&rest, (Divisor)DIVISOR(channels)) : 0;
  Pixel output;
  output.x = take_digit(&rest, (Divisor)DIVISOR(spans)) * span;
  output.y = take_digit(&rest, (Divisor)DIVISOR(bands)) * ROWS;
  if (!channels_last) group = take_digit(&rest, (Divisor)DIVISOR(channels));
  output.image = rest;
  const int column = take_digit(&group, (Divisor)DIVISOR(group_columns));
  Problem p = PROBLEM;
  select_group(&p, group * CHANNELS);
  convolve(&p, output, column, span);
}
