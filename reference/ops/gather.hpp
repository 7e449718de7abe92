#pragma once

#include "opcts/core/ops/gather.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

/// A negative index counts from the end. Refuses one that is out of range.
Tensor gather(const Tensor& input, const Tensor& indices, const Gather& params);

}  // namespace opcts::reference
