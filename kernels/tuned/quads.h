// Loads and stores of elements of any width up to 4 bytes, alone or four at a time.
#include "streaming.h"

// The formulas of the portable kernels are written with this.
#define CAST(type, value) ((type)(value))

#define INPUT(name) __global const uchar *restrict name, int name##_offset
#define OUTPUT(name) __global uchar *restrict name, int name##_offset
#define STRIDES(name) int name##_n, int name##_c, int name##_y, int name##_x

FUNCTION uint load_one(__global const uchar* data, int i, int bytes) {
  if (bytes == 1) return data[i];
  return bytes == 2 ? ((__global const ushort*)data)[i] : ((__global const uint*)data)[i];
}

FUNCTION void store_one(__global uchar* data, int i, int bytes, uint bits) {
  if (bytes == 1) data[i] = bits;
  if (bytes == 2) ((__global ushort*)data)[i] = bits;
  if (bytes == 4) ((__global uint*)data)[i] = bits;
}

// For these two, `i` is a multiple of 4.
FUNCTION void load_quad(__global const uchar* data, int i, int bytes, uint bits[4]) {
  uint4 vector = 0;
  if (bytes == 1) vector.x = ((__global const uint*)data)[i >> 2];
  if (bytes == 2) vector.xy = ((__global const uint2*)data)[i >> 2];
  if (bytes == 4) vector = ((__global const uint4*)data)[i >> 2];
  UNROLLED(lane, 4) bits[lane] = lane_of(vector, lane, bytes);
}

FUNCTION void store_quad(__global uchar* data, int i, int bytes, const uint bits[4]) {
  const uint4 vector = packed(bits, 4, bytes);
  if (bytes == 1) ((__global uint*)data)[i >> 2] = vector.x;
  if (bytes == 2) ((__global uint2*)data)[i >> 2] = vector.xy;
  if (bytes == 4) ((__global uint4*)data)[i >> 2] = vector;
}
