// Copies between any two strided arrangements of the same elements. With GATHER, a work-item collects the 16
// bytes of each store one element at a time, and each bit of a lane's number has its own step in the source.
#include "walk.h"

#if GATHER
typedef uint4 stored;
#else
typedef element stored;
#endif

KERNEL strided_copy(__global stored* restrict dst, int dst_offset, __global const element* restrict src,
                    int src_offset, int bit0_step, int bit1_step, int bit2_step, int bit3_step, WALK) {
  if (get_global_id(0) >= items) return;
  FIND_PLACE(place, get_global_id(0))
  stored values[REPEATS];
  UNROLLED(i, REPEATS) {
    if (!HAS_REPEAT(place, i)) continue;
    const int from = src_offset + place.y + i * repeat_y;
#if GATHER
    uint lanes[VECTOR_LANES];
    UNROLLED(lane, VECTOR_LANES) {
      lanes[lane] = src[from + (lane & 1) * bit0_step + (lane >> 1 & 1) * bit1_step +
                              (lane >> 2 & 1) * bit2_step + (lane >> 3) * bit3_step];
    }
    values[i] = packed(lanes, VECTOR_LANES, ELEMENT_BYTES);
#else
    values[i] = src[from];
#endif
  }
  UNROLLED(i, REPEATS) {
    if (HAS_REPEAT(place, i)) dst[dst_offset + place.x + i * repeat_x] = values[i];
  }
}
