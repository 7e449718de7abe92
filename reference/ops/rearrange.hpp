#pragma once

#include "opcts/core/ops/rearrange.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor slice(const Tensor& input, const Slice& params);
Tensor transpose(const Tensor& input, const Transpose& params);
Tensor reshape(const Tensor& input, const Reshape& params);
Tensor concat(std::span<const Tensor> inputs, const Concat& params);
std::vector<Tensor> split(const Tensor& input, const Split& params);

}  // namespace opcts::reference
