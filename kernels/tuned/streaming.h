// What the kernels that are bound by memory bandwidth share. They take tensors below 2^31 elements, and the
// build options define GROUP, the work-items in a group.

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define FUNCTION static inline
// Unrolling is only a hint, so a compiler that declines need not say so.
#pragma clang diagnostic ignored "-Wpass-failed"
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)

// A parameter that the kernel divides by, with a multiplication and a shift. No dividend is negative.
#define DIVISOR(name) int name, uint name##_magic, uint name##_shift
#define WITH_DIVISOR(name) name, name##_magic, name##_shift
#define QUOTIENT(dividend, name) (int)((mul_hi((uint)(dividend), name##_magic) + (uint)(dividend)) >> name##_shift)
// Divides the variable `rest`, and gives the remainder.
#define PEEL(rest, name) peel(&(rest), WITH_DIVISOR(name))

FUNCTION int peel(int* rest, DIVISOR(divisor)) {
  const int dividend = *rest;
  *rest = QUOTIENT(dividend, divisor);
  return dividend - *rest * divisor;
}

FUNCTION bool inside(int position, int extent) { return (uint)position < (uint)extent; }

// How many of `count` windows, `stride` apart from 0, start before `position`.
FUNCTION int windows_before(int position, int count, DIVISOR(stride)) {
  return min(QUOTIENT(max(position + stride - 1, 0), stride), count);
}

#ifdef ELEMENT_BYTES
#if ELEMENT_BYTES == 1
typedef uchar element;
#elif ELEMENT_BYTES == 2
typedef ushort element;
#elif ELEMENT_BYTES == 4
typedef uint element;
#elif ELEMENT_BYTES == 8
typedef uint2 element;
#else
typedef uint4 element;
#endif

// The elements in the 16 bytes that one access moves.
#define VECTOR_LANES (16 / ELEMENT_BYTES)
#endif

// In the rest an element is the low bits of a uint, and `bytes` is a constant: 1, 2 or 4. Lanes are reached by
// shifts, since compilers keep whole words in registers far better than narrow vectors.
#ifdef __ENDIAN_LITTLE__
#define LANE_SHIFT(lane, bytes) ((lane) * (bytes) % 4 * 8)
#else
#define LANE_SHIFT(lane, bytes) ((4 - (bytes) - (lane) * (bytes) % 4) * 8)
#endif

FUNCTION uint lane_of(uint4 vector, int lane, int bytes) {
  const uint words[4] = {vector.x, vector.y, vector.z, vector.w};
  return words[lane * bytes / 4] >> LANE_SHIFT(lane, bytes) & UINT_MAX >> (32 - 8 * bytes);
}

FUNCTION uint4 packed(const uint* lanes, int count, int bytes) {
  uint words[4] = {0};
  UNROLLED(lane, 16) {
    if (lane < count) words[lane * bytes / 4] |= lanes[lane] << LANE_SHIFT(lane, bytes);
  }
  return (uint4)(words[0], words[1], words[2], words[3]);
}

// An f32, or an f16.
FUNCTION float to_float(uint bits, int bytes) {
  const ushort narrow = bits;
  return bytes == 4 ? as_float(bits) : vload_half(0, (const half*)&narrow);
}

FUNCTION uint from_float(float value, int bytes) {
  if (bytes == 4) return as_uint(value);
  ushort narrow;
  vstore_half_rte(value, 0, (half*)&narrow);
  return narrow;
}
