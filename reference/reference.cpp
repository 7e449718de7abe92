#include "opcts/reference/reference.hpp"

#include <algorithm>

namespace opcts::reference {

std::vector<Expected> expect(const Case& test, std::span<const Tensor> inputs) {
  if (!std::ranges::equal(inputs, test.signature().inputs, {}, &Tensor::info)) {
    refuse("the tensors are not the inputs of {}", test.name());
  }
  return references().at(test.op())(test, inputs);
}

Tensor zeros(const TensorInfo& info) {
  Tensor tensor(info);
  if (info.zero_bits() != 0) fill_bits(tensor.bytes(), element_size(info.dtype), info.zero_bits());
  return tensor;
}

std::vector<Expected> only(Expected output) {
  std::vector<Expected> outputs;
  outputs.push_back(std::move(output));
  return outputs;
}

}  // namespace opcts::reference
