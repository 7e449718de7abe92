#pragma once

#include "opcts/core/ops/channel_shuffle.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor channel_shuffle(const Tensor& input, const ChannelShuffle& params);

}  // namespace opcts::reference
