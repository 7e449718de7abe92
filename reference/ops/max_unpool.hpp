#pragma once

#include "opcts/core/ops/max_unpool.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

/// Where indices repeat, the last in memory wins. Refuses an index out of range.
Tensor max_unpool(const Tensor& input, const Tensor& indices, const MaxUnpool& params);

}  // namespace opcts::reference
