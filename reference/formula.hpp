#pragma once

#include <functional>
#include <vector>

#include "opcts/core/expected.hpp"
#include "opcts/reference/bounded.hpp"

namespace opcts::reference {

/// Where a formula puts the output's elements.
struct FormulaResults {
  std::vector<double> exact;
  std::vector<double> bounds;

  void set(Index element, const Bounded& number) {
    exact[element] = number.value;
    bounds[element] = number.arithmetic->bound(number);
  }
};

/// Sets every element. It runs again for each other Accuracy, so it must own what it reads.
using Formula = std::function<void(const Arithmetic&, FormulaResults&)>;

/// An output whose values and error bounds both come from `formula`.
Expected expect_formula(const TensorInfo& output, Formula formula);

/// An element of a tensor as a formula's input.
inline Bounded element(const Arithmetic& arithmetic, const Tensor& tensor, Index index) {
  return arithmetic.input(tensor.dtype(), decode(tensor.dtype(), tensor.bits(index)));
}

}  // namespace opcts::reference
