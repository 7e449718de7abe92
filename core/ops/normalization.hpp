#pragma once

#include "opcts/core/case.hpp"
#include "opcts/core/folding.hpp"

namespace opcts {

/// softmax, or log_softmax.
struct Softmax {
  Index axis = -1;
  bool logarithm = false;

  static Softmax from(const Case& test) { return {test.integer("axis"), test.op() == "log_softmax"}; }
  Folding folding(const Dims& input) const { return {input, std::span(&axis, 1)}; }
};

struct LayerNorm {
  /// The first of the normalized axes, which run to the last.
  Index axis = -1;
  float epsilon = 1e-5F;
  /// Whether each row's mean and inverse standard deviation are outputs too.
  bool statistics = false;

  static LayerNorm from(const Case& test);
  Folding folding(const Dims& input) const;
  /// The input, scale and bias, and the outputs.
  Signature tensors(const TensorInfo& input) const;
};

struct BatchNorm {
  float epsilon = 1e-5F;
  /// Normalizes by the batch's own statistics, and gives the running ones as outputs.
  bool training = false;
  float momentum = 0.9F;

  static BatchNorm from(const Case& test);
  static int channel_axis(const TensorInfo& input) {
    return input.shape.rank() == 4 && input.layout == Layout::nhwc ? 3 : 1;
  }
  static Folding folding(const TensorInfo& input) {
    return Folding::all_but(input.shape, channel_axis(input));
  }
  /// The input, scale, bias, mean and variance, and the outputs. `parameters` is the input's dtype or f32.
  Signature tensors(const TensorInfo& input, DType parameters) const;
};

}  // namespace opcts
