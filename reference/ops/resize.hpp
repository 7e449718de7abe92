#pragma once

#include "opcts/core/ops/resize.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor resize(const Tensor& input, const Resize& params);

}  // namespace opcts::reference
