#pragma once

#include "opcts/reference/sums.hpp"

// Linear maps that act on one axis at a time.
namespace opcts::reference {

struct Tap {
  Index source;
  double weight;
};

/// For each position of the result along one axis, the taps that it adds up.
struct AxisFilter {
  int axis = 0;
  std::vector<std::vector<Tap>> taps;
};

/// Applies each filter in turn to the dense tensor of `shape`.
Numbers filtered(Numbers numbers, Dims shape, std::span<const AxisFilter> filters);

}  // namespace opcts::reference
