#pragma once

#include "opcts/core/ops/pool.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor avg_pool(const Tensor& input, const AvgPool& params);
Tensor global_avg_pool(const Tensor& input);
/// A NaN wins, and of equals the first.
Tensor global_max_pool(const Tensor& input);

}  // namespace opcts::reference
