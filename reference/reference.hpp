#pragma once

#include <functional>
#include <span>
#include <vector>

#include "opcts/core/case.hpp"
#include "opcts/core/expected.hpp"

// The references by operator name. Each operator's typed function is in opcts/reference/ops/.
namespace opcts::reference {

using Reference = std::function<std::vector<Expected>(const Case&, std::span<const Tensor> inputs)>;

Registry<Reference>& references();

/// The case's outputs, in the contract's order. `inputs` are as the case's signature describes them.
/// Refuses data that the operator does not take, such as an index out of range.
std::vector<Expected> expect(const Case& test, std::span<const Tensor> inputs);

/// Every element is zero: the zero point, when quantized.
Tensor zeros(const TensorInfo& info);

/// The outputs of an operator that has one.
std::vector<Expected> only(Expected output);

/// Outputs that are compared bit for bit.
template <class... Tensors>
std::vector<Expected> moved(Tensors... outputs) {
  std::vector<Expected> expected;
  (expected.push_back({std::move(outputs)}), ...);
  return expected;
}

}  // namespace opcts::reference
