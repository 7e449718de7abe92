#pragma once

#include <vector>

#include "opcts/validation/tolerance.hpp"

namespace opcts::runner {

/// The bit patterns that the fixture takes in each element of an output, in a form that a few lines of C can
/// check. Patterns lie on a circle in the order of their values, with the NaNs where its ends meet.
struct Accepted {
  /// An element may hold anything from `low` up to `high`.
  Tensor low;
  Tensor high;
  /// Further patterns, by element.
  std::vector<std::pair<Index, Bits>> others;
};

/// Asks the fixture's own comparison, so that no tolerance rule is written twice.
Accepted accepted_values(const Expected& expected, const validation::Tolerance& tolerance);

/// The first and the last pattern on the circle, between which everything lies.
std::pair<Bits, Bits> any_value(DType dtype);

}  // namespace opcts::runner
