// The portable dialect in OpenCL C 1.2. The build options define index_t and uindex_t.

#define FUNCTION static inline
// Marks an array parameter that a function writes.
#define RESULT
#define CAST(type, value) ((type)(value))
#define round_even rint
#define REPEAT(i, begin, end, step) for (index_t i = begin; i < end; ++i) { step; }

// The offset is an argument, not get_global_offset, so that a driver that ignores it is caught.
#define POSITION(dimension) ((uindex_t)get_global_id(dimension) - (uindex_t)work_offset)
#define ITEM \
  (POSITION(0) + (uindex_t)get_global_size(0) * (POSITION(1) + (uindex_t)get_global_size(1) * POSITION(2)))

#define ELEMENT_U8 uchar
#define ELEMENT_S8 char
#define ELEMENT_U16 ushort
#define ELEMENT_S16 short
#define ELEMENT_U32 uint
#define ELEMENT_S32 int
#define ELEMENT_S64 uint2
#define ELEMENT_F16 half
#define ELEMENT_BF16 ushort
#define ELEMENT_F32 float

#define LOAD_U8(data, i) ((uint)data[i])
#define LOAD_S8(data, i) ((int)data[i])
#define LOAD_U16(data, i) ((uint)data[i])
#define LOAD_S16(data, i) ((int)data[i])
#define LOAD_U32(data, i) data[i]
#define LOAD_S32(data, i) data[i]
#define LOAD_S64(data, i) data[i]
#define LOAD_BF16(data, i) bf16_to_float(data[i])
#define LOAD_F32(data, i) data[i]

#define STORE_U8(data, i, value) (data[i] = (uchar)(value))
#define STORE_S8(data, i, value) (data[i] = (char)(value))
#define STORE_U16(data, i, value) (data[i] = (ushort)(value))
#define STORE_S16(data, i, value) (data[i] = (short)(value))
#define STORE_U32(data, i, value) (data[i] = (value))
#define STORE_S32(data, i, value) (data[i] = (value))
#define STORE_S64(data, i, value) (data[i] = (value))
#define STORE_BF16(data, i, value) (data[i] = (ushort)float_to_bf16(value))
#define STORE_F32(data, i, value) (data[i] = (value))

#ifdef NATIVE_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define sum_t half
#define LOAD_F16(data, i) ((float)data[i])
#define STORE_F16(data, i, value) (data[i] = convert_half_rte(value))
#else
#define sum_t float
#define LOAD_F16(data, i) vload_half(i, data)
#define STORE_F16(data, i, value) vstore_half_rte(value, i, data)
#endif

// Stores an integer of up to 4 bytes that other work-items may store too, with no data race: it swaps the
// whole word that holds it, and gives way to a rival that stores the element first, or thousands would take
// seconds. Atomics are optional in the embedded profile.
#if defined(__EMBEDDED_PROFILE__) && !defined(cl_khr_global_int32_base_atomics)
#define STORE_CONTENDED(type, data, i, value) (data[i] = (type)(value))
#else
#define STORE_CONTENDED(type, data, i, value)                                             \
  do {                                                                                    \
    const uindex_t place = (i), lanes = 4 / sizeof(type), own = place % lanes;            \
    volatile __global uint* const word = (volatile __global uint*)data + place / lanes;   \
    union { uint word; type lane[4 / sizeof(type)]; } seen, expected, next;               \
    seen.word = atomic_add(word, 0);                                                      \
    do {                                                                                  \
      next.word = expected.word = seen.word;                                              \
      next.lane[own] = (type)(value);                                                     \
      seen.word = atomic_cmpxchg(word, expected.word, next.word);                         \
    } while (seen.word != expected.word && seen.lane[own] == expected.lane[own]);         \
  } while (0)
#endif

#define multiply_add(a, b, sum) fma((sum_t)(a), (sum_t)(b), sum)

#include "prelude_common.h"
