#pragma once

#include "opcts/core/ops/im2col.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor im2col(const Tensor& input, const Im2col& params);

}  // namespace opcts::reference
