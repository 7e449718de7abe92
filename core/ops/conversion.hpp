#pragma once

#include <optional>

#include "opcts/core/case.hpp"

namespace opcts {

struct Cast {
  DType to = DType::f32;
  /// Whether a number past an integer dtype's range becomes the nearer end of it.
  bool saturate = false;

  static Cast from(const Case& test) { return {parse_dtype(test.word("to")), test.flag("saturate")}; }
  TensorInfo output(const TensorInfo& input) const;
};

/// The parameters of quantize and of dequantize, whose scales and zero points are tensors.
struct LinearQuantization {
  DType to = DType::u8;
  /// The axis with a scale for each position; without one, the scale is a scalar.
  std::optional<Index> axis;

  static LinearQuantization from(const Case& test);
  /// The input, the scale and the zero point: for quantize if `input` is a float, and else for dequantize.
  std::vector<TensorInfo> inputs(const TensorInfo& input) const;
  TensorInfo output(const TensorInfo& input) const;
  /// The shape in which the scale and the zero point broadcast over the input.
  Dims spread(const Dims& input) const;
};

}  // namespace opcts
