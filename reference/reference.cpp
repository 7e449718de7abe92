#include "opcts/reference/reference.hpp"

#include <algorithm>

namespace opcts::reference {

std::vector<Expected> expect(const Case& test, std::span<const Tensor> inputs) {
  if (!std::ranges::equal(inputs, test.signature().inputs, {}, &Tensor::info)) {
    refuse("the tensors are not the inputs of {}", test.name());
  }
  return references().at(test.op())(test, inputs);
}

}  // namespace opcts::reference
