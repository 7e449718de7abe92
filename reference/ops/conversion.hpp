#pragma once

#include "opcts/core/ops/conversion.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::reference {

Tensor cast(const Tensor& input, const Cast& params);

/// `zero_point` may be null.
Tensor quantize(const Tensor& input, const Tensor& scale, const Tensor* zero_point,
                const LinearQuantization& params);
Tensor dequantize(const Tensor& input, const Tensor& scale, const Tensor* zero_point,
                  const LinearQuantization& params);

}  // namespace opcts::reference
