#pragma once

#include "opcts/reference/sums.hpp"

// Linear maps that act on one axis at a time.
namespace opcts::reference {

struct Tap {
  Index source;
  double weight;
};

/// Taps of weight 1, evenly spaced. A list of them would take memory for every term of every sum.
struct Comb {
  Index first;
  Index count;
  Index step;
};

/// For each position of the result along one axis, the taps that it adds up.
struct AxisFilter {
  int axis = 0;
  std::vector<std::vector<Tap>> taps;
  /// In place of `taps`.
  std::vector<Comb> combs;

  Index positions() const { return std::ssize(taps) + std::ssize(combs); }
};

/// Applies each filter in turn to the dense tensor of `shape`.
Numbers filtered(Numbers numbers, Dims shape, std::span<const AxisFilter> filters);

}  // namespace opcts::reference
