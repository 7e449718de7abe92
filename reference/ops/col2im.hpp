#pragma once

#include "opcts/core/ops/col2im.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor col2im(const Tensor& input, const Col2im& params);

}  // namespace opcts::reference
