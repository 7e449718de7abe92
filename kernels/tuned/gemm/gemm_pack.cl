// Copies one or two tensors of six axes, each to a dense one whose last axis is filled up with zeros to whole runs of 8.
// A group takes two runs from each of ITEMS / 2 lines; 16 neighbours read one depth of adjacent lines.

#include "gemm_divisor.h"

#if ELEMENT_BYTES == 2
typedef ushort element;
typedef ushort8 element8;
#else
typedef uint element;
typedef uint8 element8;
#endif

#define COPY_PARAMETERS(c)                                                                                     \
  __global const element *c##src, uint c##offset, uint c##outer_stride, uint c##inner_stride,                  \
      uint c##image_stride, uint c##y_stride, uint c##x_stride, uint c##depth_stride, __global element8 *c##dst, \
      uint c##dst_offset, DIVISOR_PARAMETERS(c##inner), DIVISOR_PARAMETERS(c##images),                         \
      DIVISOR_PARAMETERS(c##height), DIVISOR_PARAMETERS(c##width), DIVISOR_PARAMETERS(c##run_pairs), int c##lines, \
      int c##depth
#define DIVISOR_ARGUMENTS(name) name##_value, name##_multiplier, name##_shift
#define COPY_ARGUMENTS(c)                                                                                     \
  c##src, c##offset, c##outer_stride, c##inner_stride, c##image_stride, c##y_stride, c##x_stride,             \
      c##depth_stride, c##dst, c##dst_offset, DIVISOR_ARGUMENTS(c##inner), DIVISOR_ARGUMENTS(c##images),      \
      DIVISOR_ARGUMENTS(c##height), DIVISOR_ARGUMENTS(c##width), DIVISOR_ARGUMENTS(c##run_pairs), c##lines, c##depth

static inline void copy(COPY_PARAMETERS(), int group, int item) {
  const int run = 2 * take_digit(&group, (Divisor)DIVISOR(run_pairs)) + item / 16 % 2;
  const int line = group * (ITEMS / 2) + item / 32 * 16 + item % 16;
  const int runs = (depth + 7) / 8;
  if (line >= lines || run >= runs) return;

  int rest = line;
  offset += run * 8 * depth_stride;
  offset += take_digit(&rest, (Divisor)DIVISOR(width)) * x_stride;
  offset += take_digit(&rest, (Divisor)DIVISOR(height)) * y_stride;
  offset += take_digit(&rest, (Divisor)DIVISOR(images)) * image_stride;
  offset += take_digit(&rest, (Divisor)DIVISOR(inner)) * inner_stride;
  offset += rest * outer_stride;
  element e[8];
#pragma unroll
  for (int i = 0; i < 8; ++i) e[i] = run * 8 + i < depth ? src[offset + i * depth_stride] : 0;
  dst[dst_offset + line * runs + run] = (element8)(e[0], e[1], e[2], e[3], e[4], e[5], e[6], e[7]);
}

// One launch serves both, since a launch can take longer than the copy.
__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void gemm_pack(COPY_PARAMETERS(a_), COPY_PARAMETERS(b_),
                                                                          int a_groups) {
  const int group = get_group_id(0);
  if (group < a_groups) {
    copy(COPY_ARGUMENTS(a_), group, get_local_id(0));
  } else {
    copy(COPY_ARGUMENTS(b_), group - a_groups, get_local_id(0));
  }
}
