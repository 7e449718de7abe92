#pragma once

#include "opcts/core/sliding.hpp"

namespace opcts {

struct Conv {
  Size2 stride{1, 1};
  Border pad;
  Size2 dilation{1, 1};
  Index groups = 1;
  /// For quantized types.
  Quantization output_quantization;
  /// For quantized types: the output holds the sums as s32.
  bool raw = false;

  static Conv from(const Case& test);

  /// `weights` are [Cout, Cin / groups, KH, KW] in the input's layout. `bias` is [Cout], or null.
  TensorInfo output(const TensorInfo& input, const TensorInfo& weights, const TensorInfo* bias) const;

  Sliding sliding(const TensorInfo& weights) const;
  /// The products in each output element.
  static Index terms(const TensorInfo& weights);
};

}  // namespace opcts
