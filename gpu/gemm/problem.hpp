#pragma once

#include <optional>
#include <vector>

#include "opcts/gpu/variant.hpp"

// The one sum that the GEMM core computes, and that conv, deconv, matmul and gemm are cases of:
//
//   dst[outer, inner, image, y, x, column] = beta · bias[…] + alpha · Σ over ky, kx and k of
//       src[outer, inner, image, Y(y, ky), X(x, kx), k] · weights[outer, inner, column, ky, kx, k]
//
// A term whose pixel lies outside src is zero.
namespace opcts::gpu::gemm {

/// The axes of every view here. Weights have their columns on `images`.
enum Axis : std::uint8_t { outer, inner, images, height, width, last };

/// Along one axis, output o reads (o · step + origin) / period + j · dilation with its tap number j, which is
/// tap (o · step + origin) % period + j · period of the weights.
struct Reach {
  Index step = 1;
  Index origin = 0;
  Index dilation = 1;
  Index period = 1;
};

/// One axis of the operator's own window: its position p is p / unit · scale on an axis of dst.
struct WindowAxis {
  /// Without one, the window cannot be cut here.
  std::optional<Axis> axis;
  Index unit = 1;
  Index scale = 1;
};

struct Problem {
  View src;
  View weights;
  View dst;
  /// Shaped like dst. It changes along `width` only where that is the one axis of pixels.
  std::optional<View> bias;
  /// Of a quantized problem, shaped like dst, in the job's table.
  View multipliers;
  Reach y;
  Reach x;
  float alpha = 1;
  float beta = 1;
  /// Whether terms outside src are left out, which differs from a zero only for an infinite or NaN weight.
  bool skips_border = false;
  std::vector<WindowAxis> window;

  Index depth() const { return src.shape[last]; }
  Index columns() const { return dst.shape[last]; }
  Index batches() const { return dst.shape[outer] * dst.shape[inner]; }
  Index taps() const { return weights.shape[height] * weights.shape[width]; }
  const Reach& reach(Axis axis) const { return axis == height ? y : x; }

  /// The steps of the window, for parts that begin on multiples of `column_step`.
  Dims window_step(const Job& job, Index column_step) const;
  /// The problem that writes only a part of the window.
  Problem part(const Box& window_part) const;
};

/// How an operator's case becomes a problem.
struct Lowering {
  std::string op;
  /// Optional.
  std::function<Objection(const Case&, const Signature&)> objection;
  std::function<Problem(const Job&)> problem;
};

/// For conv and deconv: src, dst, bias, multipliers and window, with the groups on `inner`.
Problem grouped_images(const Job& job);

/// `view` with other axes over the same elements.
View reshaped(View view, const Dims& shape, const Dims& strides);

/// Whether each run of `run` elements along `axis` is contiguous, whole, and aligned to its size or to 16
/// bytes.
bool lies_in_vectors(const View& view, Axis axis, Index run);

}  // namespace opcts::gpu::gemm
