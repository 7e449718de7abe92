// What the kernels of the GEMM core compute; gpu/gemm/problem.hpp defines it. Offsets are unsigned, so that
// those of pixels outside the image, which are never used, may wrap.

#define RANK 1
#include "prelude_opencl.h"
#include "requantize.h"
#include "gemm_divisor.h"

#define INLINE static inline __attribute__((always_inline))

// A GPU needs loops unrolled and every LARGE function inlined, to keep sums in registers. A compiler for a CPU
// would take many seconds over that, since it copies the code around barriers.
#ifdef GPU
#define UNROLL _Pragma("unroll")
#define LARGE INLINE
#else
#define UNROLL _Pragma("unroll 1")
// Not static: PoCL breaks where an optimizer moves the address of local memory into such a function.
#define LARGE __attribute__((noinline))
#endif

typedef struct {
  int outputs, inputs, taps, step, origin, dilation;
  Divisor period;
} Axis;

// The strides of the two batch axes, of images (for weights: columns), of y, of x, and of the last axis.
typedef struct {
  uint offset, outer, inner, image, y, x, last;
} Strides;

#if ELEMENT_BYTES == 1
typedef uchar element;
typedef int number;
typedef int4 number4;
typedef int bias_element;
#elif ELEMENT_BYTES == 2
typedef ushort element;
typedef float number;
typedef float4 number4;
typedef ushort bias_element;
#else
typedef uint element;
typedef float number;
typedef float4 number4;
typedef uint bias_element;
#endif

typedef struct {
  __global const element* src;
  __global const element* weights;
  __global element* dst;
  __global const bias_element* bias;
  Strides src_at, weights_at, dst_at, bias_at;
  Axis y, x;
  Divisor inner_batches;
  int images, depth, columns;
  // `format` tells bf16 from f16, and s8 from u8.
  int format, has_bias, skips_border;
  float alpha, beta;
#if ELEMENT_BYTES == 1
  __global const float* multipliers;
  Strides multipliers_at;
  int src_zero, weights_zero, dst_zero;
#endif
} Problem;

#define TENSOR_PARAMETERS(type, name)                                                                    \
  __global type* restrict name, uint name##_offset, uint name##_outer, uint name##_inner, uint name##_image, \
      uint name##_y, uint name##_x, uint name##_last
#define STRIDES(name) {name##_offset, name##_outer, name##_inner, name##_image, name##_y, name##_x, name##_last}
#define AXIS_PARAMETERS(a)                                                                         \
  int a##_outputs, int a##_inputs, int a##_taps, int a##_step, int a##_origin, int a##_dilation, \
      DIVISOR_PARAMETERS(a##_period)
#define AXIS(a) {a##_outputs, a##_inputs, a##_taps, a##_step, a##_origin, a##_dilation, DIVISOR(a##_period)}

#if ELEMENT_BYTES == 1
#define QUANTIZED_PARAMETERS , TENSOR_PARAMETERS(const float, multipliers), int src_zero, int weights_zero, int dst_zero
#define QUANTIZED_FIELDS , multipliers, STRIDES(multipliers), src_zero, weights_zero, dst_zero
#define SRC_ZERO(p) (p)->src_zero
#define WEIGHTS_ZERO(p) (p)->weights_zero
#else
#define QUANTIZED_PARAMETERS
#define QUANTIZED_FIELDS
#define SRC_ZERO(p) 0
#define WEIGHTS_ZERO(p) 0
#endif

// A GPU gets the format compiled in. Elsewhere one program serves both.
#ifndef FORMAT
#define FORMAT format
#endif

#define PROBLEM_PARAMETERS                                                                                    \
  TENSOR_PARAMETERS(const element, src), TENSOR_PARAMETERS(const element, weights),                           \
      TENSOR_PARAMETERS(element, dst), TENSOR_PARAMETERS(const bias_element, bias), AXIS_PARAMETERS(y),       \
      AXIS_PARAMETERS(x), DIVISOR_PARAMETERS(inner_batches), int images, int depth, int columns, int format, \
      int has_bias, int skips_border, float alpha, float beta QUANTIZED_PARAMETERS
#define PROBLEM                                                                                            \
  {src,     weights, dst, bias, STRIDES(src), STRIDES(weights), STRIDES(dst), STRIDES(bias), AXIS(y), AXIS(x), \
   DIVISOR(inner_batches), images, depth, columns, FORMAT, has_bias, skips_border, alpha, beta QUANTIZED_FIELDS}

// Moves the offsets on by `groups` along the inner batch axis.
INLINE void select_group(Problem* p, int groups) {
  p->src_at.offset += groups * p->src_at.inner;
  p->weights_at.offset += groups * p->weights_at.inner;
  p->dst_at.offset += groups * p->dst_at.inner;
  p->bias_at.offset += groups * p->bias_at.inner;
#if ELEMENT_BYTES == 1
  p->multipliers_at.offset += groups * p->multipliers_at.inner;
#endif
}

// Moves the offsets to one problem of the batch.
INLINE void select_batch(Problem* p, int batch) {
  select_group(p, take_digit(&batch, p->inner_batches));
  p->src_at.offset += batch * p->src_at.outer;
  p->weights_at.offset += batch * p->weights_at.outer;
  p->dst_at.offset += batch * p->dst_at.outer;
}

typedef struct {
  int image, y, x;
} Pixel;

INLINE uint offset_of(Strides at, Pixel pixel) {
  return at.offset + pixel.image * at.image + pixel.y * at.y + pixel.x * at.x;
}

INLINE bool within(int position, int extent) { return (uint)position < (uint)extent; }

// The taps that reach one output position: `count` of them from `first` on, a period apart. The first reads
// `input`, and each further one a dilation further.
typedef struct {
  int first, count, input;
} Taps;

LARGE Taps taps_of(Axis axis, int output) {
  Taps taps;
  taps.input = output * axis.step + axis.origin;
  taps.first = axis.period.value == 1 ? 0 : take_digit(&taps.input, axis.period);
  taps.count = quotient(axis.taps - taps.first + axis.period.value - 1, axis.period);
  return taps;
}

INLINE number number_of(const Problem* p, uint bits, int zero) {
#if ELEMENT_BYTES == 1
  return (p->format ? (int)(char)bits : (int)(uchar)bits) - zero;
#elif ELEMENT_BYTES == 2
  const ushort narrow = bits;
#ifdef PTX
  float wide;
  __asm__("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(narrow));
#else
  const float wide = vload_half(0, (const half*)&narrow);
#endif
  return p->format ? bf16_to_float(bits) : wide;
#else
  return as_float(bits);
#endif
}

INLINE number multiply_and_add(number a, number b, number sum) {
#if ELEMENT_BYTES == 1
  return sum + a * b;
#else
  return fma(a, b, sum);
#endif
}

// The bias of one output, already scaled. Only a matrix product has one that changes along x.
LARGE number bias_of(const Problem* p, int x, int column) {
  if (!p->has_bias) return 0;
  const bias_element bits = p->bias[p->bias_at.offset + x * p->bias_at.x + column * p->bias_at.last];
#if ELEMENT_BYTES == 1
  return bits;
#else
  return p->beta * number_of(p, bits, 0);
#endif
}

// The bits of the output with this sum.
LARGE element result_of(const Problem* p, number sum, number bias, int column) {
#if ELEMENT_BYTES == 1
  const float multiplier = p->multipliers[p->multipliers_at.offset + column * p->multipliers_at.last];
  return requantize(sum, bias, multiplier, p->dst_zero, p->format ? -128 : 0);
#elif ELEMENT_BYTES == 2
  const float value = fma(p->alpha, sum, bias);
  ushort narrow;
#ifdef PTX
  __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow) : "f"(value));
#else
  vstore_half_rte(value, 0, (half*)&narrow);
#endif
  return p->format ? float_to_bf16(value) : narrow;
#else
  return as_uint(fma(p->alpha, sum, bias));
#endif
}

#if ELEMENT_BYTES > 1

// A tile holds zeros for the pixels outside the image. A transposed convolution has no such terms, and they
// turn an infinite weight into NaN. So a work-item that finds a NaN among its sums looks for such weights,
// and works their columns out again with plain_result.
LARGE bool has_nonfinite_weight(const Problem* p, int column) {
  bool found = false;
  for (Pixel tap = {column, 0, 0}; tap.y < p->y.taps; ++tap.y) {
    for (tap.x = 0; tap.x < p->x.taps; ++tap.x) {
#pragma unroll 1
      for (int k = 0; k < p->depth; ++k)
        found |= !isfinite(number_of(p, p->weights[offset_of(p->weights_at, tap) + k * p->weights_at.last], 0));
    }
  }
  return found;
}

LARGE element plain_result(const Problem* p, Pixel output, int column) {
  const Taps down = taps_of(p->y, output.y), across = taps_of(p->x, output.x);
  float sum = 0;
  for (int i = 0; i < down.count; ++i) {
    for (int j = 0; j < across.count; ++j) {
      const Pixel from = {output.image, down.input + i * p->y.dilation, across.input + j * p->x.dilation};
      const Pixel tap = {column, down.first + i * p->y.period.value, across.first + j * p->x.period.value};
      if (!within(from.y, p->y.inputs) || !within(from.x, p->x.inputs)) continue;
#pragma unroll 1
      for (int k = 0; k < p->depth; ++k) {
        sum = fma(number_of(p, p->src[offset_of(p->src_at, from) + k * p->src_at.last], 0),
                  number_of(p, p->weights[offset_of(p->weights_at, tap) + k * p->weights_at.last], 0), sum);
      }
    }
  }
  return result_of(p, sum, bias_of(p, output.x, column), column);
}

#endif
