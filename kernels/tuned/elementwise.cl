// Elementwise operators on dense tensors, four elements at a time. Beside the input stand LISTS further
// tensors that broadcast alike: element i meets their element i / inner % period.
#include "quads.h"

#if defined(UNARY)
#include "unary.h"
#define SCALARS float alpha, float beta, uint limits
#define RESULT_OF(x, list) from_float(unary(UNARY, to_float(x, SRC_BYTES), alpha, beta, limits), DST_BYTES)
#elif defined(BINARY)
#include "binary.h"
#define SCALARS int function
#define RESULT_OF(x, list) from_float(binary(function, to_float(x, SRC_BYTES), NUMBER(list(0))), DST_BYTES)
#elif defined(NORMALIZE)
#include "normalized.h"
#define SCALARS float epsilon
#define RESULT_OF(x, list) \
  from_float(normalized(to_float(x, SRC_BYTES), NUMBER(list(2)), NUMBER(list(3)), epsilon) * NUMBER(list(0)) + NUMBER(list(1)), DST_BYTES)
#elif defined(QUANTIZE)
#define round_even rint
#include "quantized.h"
#define RESULT_OF(x, list) (quantized(to_float(x, SRC_BYTES), NUMBER(list(0)), ZERO(list), sign_bit, 1) & 0xff)
#elif defined(DEQUANTIZE)
#define RESULT_OF(x, list) from_float((float)(INTEGER(x) - ZERO(list)) * NUMBER(list(0)), DST_BYTES)
#else
#define SCALARS int unused
#define RESULT_OF(x, list) from_float(to_float(x, SRC_BYTES), DST_BYTES)
#endif

#define NUMBER(bits) to_float(bits, LIST_BYTES)
#if defined(QUANTIZE) || defined(DEQUANTIZE)
#define SCALARS uint sign_bit, int has_zero_point
#define INTEGER(bits) (int)(((bits) ^ sign_bit) - sign_bit)
#define ZERO(list) (has_zero_point ? INTEGER(list(1)) : 0)
#define BYTES_OF(list) (list == 1 ? 1 : LIST_BYTES)
#else
#define BYTES_OF(list) LIST_BYTES
#endif

// What a quad of the input meets in the lists.
#define A_QUAD 0
#define ONE_ELEMENT 1

FUNCTION int list_position(int i, DIVISOR(inner), DIVISOR(period)) {
  int outer = QUOTIENT(i, inner);
  return PEEL(outer, period);
}

#define POSITION(i) list_position(i, WITH_DIVISOR(inner), WITH_DIVISOR(period))

KERNEL elementwise(OUTPUT(dst), INPUT(src), INPUT(list0), INPUT(list1), INPUT(list2), INPUT(list3), int count,
                   DIVISOR(inner), DIVISOR(period), int QUAD_MEETS_argument, SCALARS) {
  __global const uchar* const lists[4] = {list0, list1, list2, list3};
  const int offsets[4] = {list0_offset, list1_offset, list2_offset, list3_offset};
#define LIST_ELEMENT(list, i) load_one(lists[list], offsets[list] + POSITION(i), BYTES_OF(list))

  const int whole = count & ~3;
  const int first = ((int)get_group_id(0) * REPEATS * GROUP + (int)get_local_id(0)) * 4;
  if (first < whole) {
    uint inputs[REPEATS][4];
    uint met[REPEATS][4][4];
    UNROLLED(k, REPEATS) {
      const int i = min(first + k * GROUP * 4, whole - 4);
      load_quad(src, src_offset + i, SRC_BYTES, inputs[k]);
      if (QUAD_MEETS == A_QUAD) {
        UNROLLED(list, LISTS) load_quad(lists[list], offsets[list] + POSITION(i), BYTES_OF(list), met[k][list]);
      } else if (QUAD_MEETS == ONE_ELEMENT) {
        UNROLLED(list, LISTS) UNROLLED(lane, 4) met[k][list][lane] = LIST_ELEMENT(list, i);
      } else {
        UNROLLED(list, LISTS) UNROLLED(lane, 4) met[k][list][lane] = LIST_ELEMENT(list, i + lane);
      }
    }
    UNROLLED(k, REPEATS) {
      uint results[4];
#define MET(list) met[k][list][lane]
      UNROLLED(lane, 4) results[lane] = RESULT_OF(inputs[k][lane], MET);
      if (first + k * GROUP * 4 < whole) store_quad(dst, dst_offset + first + k * GROUP * 4, DST_BYTES, results);
    }
  }

  if (get_global_id(0) >= count - whole) return;
  const int i = whole + get_global_id(0);
#define MET_IN_TAIL(list) LIST_ELEMENT(list, i)
  store_one(dst, dst_offset + i, DST_BYTES, RESULT_OF(load_one(src, src_offset + i, SRC_BYTES), MET_IN_TAIL));
}
