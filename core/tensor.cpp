#include "opcts/core/tensor.hpp"

#include "opcts/core/errors.hpp"
#include "opcts/core/number.hpp"

namespace opcts {

Tensor::Tensor(TensorInfo info)
    : info_(std::move(info)), size_(info_.elements()), width_(element_size(info_.dtype)) {
  info_.validate();
  bytes_.resize(size_ * width_);
}

Tensor::Tensor(TensorInfo info, std::span<const double> values) : Tensor(std::move(info)) {
  if (std::ssize(values) != size_)
    refuse("{} values do not fill shape {}", values.size(), to_string(shape()));
  encode_all(dtype(), values, bytes_);
}

std::vector<double> Tensor::values() const {
  std::vector<double> numbers(size_);
  decode_all(dtype(), bytes_, numbers);
  return numbers;
}

}  // namespace opcts
