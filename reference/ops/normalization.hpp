#pragma once

#include "opcts/core/ops/normalization.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor softmax(const Tensor& input, const Softmax& params);

/// `inputs` are the input, the scale and optionally the bias. The output comes first, then any statistics.
std::vector<Tensor> layer_norm(std::span<const Tensor> inputs, const LayerNorm& params);

/// `inputs` are the input, scale, bias, mean and variance. The output comes first, then any statistics.
std::vector<Tensor> batch_norm(std::span<const Tensor> inputs, const BatchNorm& params);

}  // namespace opcts::reference
