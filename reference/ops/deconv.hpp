#pragma once

#include "opcts/core/ops/deconv.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

/// `bias` may be null.
Tensor deconv(const Tensor& input, const Tensor& weights, const Tensor* bias, const Deconv& params);

}  // namespace opcts::reference
