#pragma once

#include "opcts/core/ops/unary.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor unary(const Tensor& input, const Unary& params);

}  // namespace opcts::reference
