#pragma once

#include "opcts/core/ops/conv.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

/// `bias` may be null.
Tensor conv(const Tensor& input, const Tensor& weights, const Tensor* bias, const Conv& params);

}  // namespace opcts::reference
