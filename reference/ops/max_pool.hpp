#pragma once

#include "opcts/core/ops/max_pool.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

struct Pooled {
  Tensor output;
  Tensor indices;
};

Pooled max_pool(const Tensor& input, const MaxPool& params);

}  // namespace opcts::reference
