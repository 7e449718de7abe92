#pragma once

#include <utility>
#include <vector>

#include "opcts/core/tensor.hpp"

namespace opcts {

/// One output of a reference, with what a tolerance is derived from.
struct Expected {
  enum class Kind : std::uint8_t {
    /// Copied or selected data, compared bit for bit.
    moved,
    /// A float sum of products.
    sum,
    /// An exact integer sum, scaled and rounded to a quantized type.
    requantized,
  };

  /// The result in the output's own dtype.
  Tensor value;
  Kind kind = Kind::moved;
  /// Each element before it is rounded to the dtype. For `requantized`, before the zero point is added too.
  std::vector<double> exact;
  /// What each element's rounding errors scale with: Σ|a·b| for a sum. 0 where no step can round.
  std::vector<double> magnitude;
  /// The most products in any one sum.
  Index terms = 0;
  bool has_bias = false;
  /// Other patterns that an element may hold, sorted by element.
  std::vector<std::pair<Index, Bits>> alternatives;
};

}  // namespace opcts
