#pragma once

#include <array>

#include "opcts/core/tensor_info.hpp"

namespace opcts {

/// Two patterns that no fill produces and that are not the tensor's zero: NaNs, or integers just under the
/// maximum, so that they win a maximum and spoil a sum. One surrounds inputs and the other outputs, so that
/// padding copied to padding shows too.
std::array<Bits, 2> poison_patterns(const TensorInfo& info);

}  // namespace opcts
