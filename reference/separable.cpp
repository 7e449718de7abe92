#include "opcts/reference/separable.hpp"

#include <utility>

namespace opcts::reference {
namespace {

Numbers filtered_once(const Numbers& numbers, Dims& shape, const AxisFilter& filter) {
  const Index extent = std::exchange(shape[filter.axis], filter.positions());
  const Index run = dense_strides(shape)[filter.axis];
  Numbers result(shape.product());
  const double* from = numbers.data();
  for (double* to = result.data(); to != result.data() + result.size(); from += extent * run) {
    for (const std::vector<Tap>& taps : filter.taps) {
      for (const auto [source, weight] : taps) {
        for (Index i = 0; i < run; ++i) to[i] += weight * from[source * run + i];
      }
      to += run;
    }
    for (const auto [first, count, step] : filter.combs) {
      for (Index source = first; source < first + count * step; source += step) {
        for (Index i = 0; i < run; ++i) to[i] += from[source * run + i];
      }
      to += run;
    }
  }
  return result;
}

}  // namespace

Numbers filtered(Numbers numbers, Dims shape, std::span<const AxisFilter> filters) {
  // Those that shrink an axis come first, so that no step is larger than both the input and the result.
  const Dims original = shape;
  for (const bool shrinks : {true, false}) {
    for (const AxisFilter& filter : filters) {
      if ((filter.positions() < original[filter.axis]) == shrinks)
        numbers = filtered_once(numbers, shape, filter);
    }
  }
  return numbers;
}

}  // namespace opcts::reference
