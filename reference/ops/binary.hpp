#pragma once

#include "opcts/core/ops/binary.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

/// Two inputs, or one to three for add, min and max. Refuses an integer division by zero.
Tensor binary(std::span<const Tensor> inputs, const Binary& params);

}  // namespace opcts::reference
