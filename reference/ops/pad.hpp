#pragma once

#include "opcts/core/ops/pad.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor pad(const Tensor& input, const Pad& params);
Tensor space_to_batch(const Tensor& input, const BatchSpace& params);
Tensor batch_to_space(const Tensor& input, const BatchSpace& params);

}  // namespace opcts::reference
