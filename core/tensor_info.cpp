#include "opcts/core/tensor_info.hpp"

#include <algorithm>
#include <cmath>

#include "opcts/core/errors.hpp"
#include "opcts/core/number.hpp"

namespace opcts {

Image TensorInfo::image() const {
  if (shape.rank() != 4) refuse("{}: its shape is {}", rules::rank_four, to_string(shape));
  const Dims extents = to_nchw(shape, layout);
  return {extents[0], extents[1], extents[2], extents[3]};
}

Bits TensorInfo::zero_bits() const { return static_cast<Bits>(quantization.zero) & all_bits(dtype); }

void TensorInfo::validate() const {
  // An empty axis counts as 1, so that the other axes of an empty tensor are bounded too.
  Index size = 1;
  for (const Index extent : shape) {
    if (extent < 0) refuse("shape {} has a negative extent", to_string(shape));
    if (__builtin_mul_overflow(size, std::max<Index>(extent, 1), &size) || size > max_elements) {
      refuse("a tensor of shape {} is past the limit of {} elements", to_string(shape), max_elements);
    }
  }
  if (!is_quantized(dtype)) {
    if (quantization != Quantization{}) refuse("{} takes no scale or zero point", to_string(dtype));
    return;
  }
  if (quantization.scales.empty()) refuse("{} needs a scale", to_string(dtype));
  for (const float scale : quantization.scales) {
    if (!std::isnormal(scale) || scale < 0) refuse("a scale must be a positive normal f32, not {}", scale);
  }
  if (round_to(dtype, quantization.zero) != quantization.zero) {
    refuse("the zero point {} is outside the range of {}", quantization.zero, to_string(dtype));
  }
}

std::string to_string(const TensorInfo& info) {
  return fmt::format("{} {}", to_string(info.dtype), to_string(info.shape));
}

}  // namespace opcts
