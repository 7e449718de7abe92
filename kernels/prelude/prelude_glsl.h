// The portable dialect in GLSL ES 3.10. The host puts #version and the local size in front.

precision highp float;
precision highp int;
layout(local_size_x = LOCAL_X, local_size_y = LOCAL_Y, local_size_z = LOCAL_Z) in;

#define FUNCTION
// Marks an array parameter that a function writes.
#define RESULT out
#define CAST(type, value) type(value)
#define round_even roundEven
#define as_float uintBitsToFloat
#define as_uint floatBitsToUint
#define index_t int
#define uindex_t uint
#define uint2 uvec2
#define sum_t float
#define multiply_add(a, b, sum) ((a) * (b) + (sum))

// GLSL ES leaves very long loops to the platform, and llvmpipe ends a shader's after 65535 turns in all.
// So a turn takes four steps.
#define REPEAT(i, begin, end, step)         \
  for (index_t i = begin; i < end; ++i) {   \
    step;                                   \
    if (++i < end) step;                    \
    if (++i < end) step;                    \
    if (++i < end) step;                    \
  }

#define ITEM (gl_GlobalInvocationID.x + gl_NumWorkGroups.x * gl_WorkGroupSize.x * \
              (gl_GlobalInvocationID.y + gl_NumWorkGroups.y * gl_GlobalInvocationID.z))

// unpackHalf2x16 and packHalf2x16 may flush subnormals and round either way, so halves convert as integers.
float f16_to_float(uint bits) {
  uint magnitude = bits & 0x7fffu;
  uint wide = (magnitude << 13) + (magnitude >= 0x7c00u ? 0x70000000u : 0x38000000u);
  if (magnitude < 0x400u) wide = as_uint(float(magnitude) * as_float(0x33800000u));
  return as_float(wide | ((bits & 0x8000u) << 16));
}

// To nearest, ties to even.
uint float_to_f16(float value) {
  uint sign_bit = (as_uint(value) >> 16) & 0x8000u;
  uint magnitude = as_uint(value) & 0x7fffffffu;
  if (magnitude > 0x7f800000u) return sign_bit | 0x7e00u;
  if (magnitude >= 0x47800000u) return sign_bit | 0x7c00u;
  if (magnitude < 0x33000000u) return sign_bit;
  bool is_normal = magnitude >= 0x38800000u;
  uint dropped = is_normal ? 13u : 126u - (magnitude >> 23);
  uint wide = is_normal ? magnitude - 0x38000000u : (magnitude & 0x7fffffu) | 0x800000u;
  return sign_bit | ((wide + (1u << (dropped - 1u)) - 1u + ((wide >> dropped) & 1u)) >> dropped);
}

// A buffer is an array of 32-bit words, in which narrow elements stay packed.
#define LOAD_U8(data, i) bitfieldExtract(data[i >> 2], (i & 3) * 8, 8)
#define LOAD_S8(data, i) bitfieldExtract(int(data[i >> 2]), (i & 3) * 8, 8)
#define LOAD_U16(data, i) bitfieldExtract(data[i >> 1], (i & 1) * 16, 16)
#define LOAD_S16(data, i) bitfieldExtract(int(data[i >> 1]), (i & 1) * 16, 16)
#define LOAD_U32(data, i) data[i]
#define LOAD_S32(data, i) int(data[i])
#define LOAD_S64(data, i) uvec2(data[2 * i], data[2 * i + 1])
#define LOAD_F16(data, i) f16_to_float(LOAD_U16(data, i))
#define LOAD_BF16(data, i) bf16_to_float(LOAD_U16(data, i))
#define LOAD_F32(data, i) as_float(data[i])

// Two ways to change the bits of a word under a mask while other invocations change the rest of it.
// The first is for an element that one invocation writes: two writers of the same bits could mix their values.
#define PUT_OWN(word, mask, bits) \
  atomicAnd(word, ~(mask));       \
  atomicOr(word, (bits) & (mask))
// The second gives way to a rival that stores the same element first. Retrying until each had won would take
// thousands of rivals seconds, and a GPU's watchdog ends that.
#define PUT_CONTENDED(word, mask, bits)                                          \
  uint expected, seen = atomicOr(word, 0u);                                      \
  do {                                                                           \
    expected = seen;                                                             \
    seen = atomicCompSwap(word, expected, (seen & ~(mask)) | ((bits) & (mask))); \
  } while (seen != expected && ((seen ^ expected) & (mask)) == 0u)

#define STORE_U8(put, data, i, value) put(data[i >> 2], 0xffu << ((i & 3) * 8), value << ((i & 3) * 8))
#define STORE_S8(put, data, i, value) STORE_U8(put, data, i, uint(value))
#define STORE_U16(put, data, i, value) put(data[i >> 1], 0xffffu << ((i & 1) * 16), value << ((i & 1) * 16))
#define STORE_S16(put, data, i, value) STORE_U16(put, data, i, uint(value))
#define STORE_U32(put, data, i, value) data[i] = value
#define STORE_S32(put, data, i, value) data[i] = uint(value)
#define STORE_S64(put, data, i, value) data[2 * i] = value.x, data[2 * i + 1] = value.y
#define STORE_F16(put, data, i, value) STORE_U16(put, data, i, float_to_f16(value))
#define STORE_BF16(put, data, i, value) STORE_U16(put, data, i, float_to_bf16(value))
#define STORE_F32(put, data, i, value) data[i] = as_uint(value)

#include "prelude_common.h"
