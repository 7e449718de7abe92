#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "opcts/core/tensor.hpp"

namespace opcts {

struct Accuracy;

/// One output of a reference, with what a tolerance is derived from.
struct Expected {
  enum class Kind : std::uint8_t {
    /// Copied or selected data, compared bit for bit.
    moved,
    /// A float sum of products.
    sum,
    /// An exact integer sum, scaled and rounded to a quantized type.
    requantized,
    /// A formula of rounded steps and built-in functions.
    formula,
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
  /// For a sum: the roundings that scale it, or parts of it, once it is added up. A factor such as alpha is
  /// one, and a division is `roundings_in_division`. `exact` and `magnitude` are scaled too.
  Index further_roundings = 0;
  /// For a formula: each element's error bound under this arithmetic. Infinite where any result is legal.
  std::function<std::vector<double>(const Accuracy&)> formula_bounds;

  /// The embedded profile's 3 ULP for a reciprocal, and the product with it.
  static constexpr Index roundings_in_division = 4;
};

}  // namespace opcts
