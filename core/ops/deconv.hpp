#pragma once

#include "opcts/core/sliding.hpp"

namespace opcts {

struct Deconv {
  Size2 stride{1, 1};
  Border pad;
  Size2 dilation{1, 1};
  Size2 output_pad;
  Index groups = 1;
  /// For quantized types.
  Quantization output_quantization;

  static Deconv from(const Case& test);

  /// `weights` are [Cin, Cout / groups, KH, KW] in the input's layout. `bias` is [Cout], or null.
  TensorInfo output(const TensorInfo& input, const TensorInfo& weights, const TensorInfo* bias) const;

  /// Each input pixel is one window over the output.
  Sliding sliding(const TensorInfo& weights) const;
  /// The most products that meet in one output element.
  Index terms(const TensorInfo& weights) const;
};

}  // namespace opcts
