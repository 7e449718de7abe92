#pragma once

#include "opcts/core/ops/depth_space.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor depth_to_space(const Tensor& input, const DepthSpace& params);
Tensor space_to_depth(const Tensor& input, const DepthSpace& params);

}  // namespace opcts::reference
