#pragma once

#include "opcts/core/ops/reduce.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor reduce(const Tensor& input, const Reduce& params);

}  // namespace opcts::reference
