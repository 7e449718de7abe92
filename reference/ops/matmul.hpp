#pragma once

#include "opcts/core/ops/matmul.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

/// gemm too. `bias` may be null.
Tensor matmul(const Tensor& input, const Tensor& weights, const Tensor* bias, const Matmul& params);

}  // namespace opcts::reference
