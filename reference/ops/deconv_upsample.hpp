#pragma once

#include "opcts/core/ops/deconv_upsample.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor deconv_upsample(const Tensor& input, const DeconvUpsample& params);

}  // namespace opcts::reference
