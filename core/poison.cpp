#include "opcts/core/poison.hpp"

#include "opcts/core/number.hpp"

namespace opcts {

std::array<Bits, 2> poison_patterns(const TensorInfo& info) {
  const Bits highest = is_float(info.dtype) ? top_bit(info.dtype) - 1 : highest_bits(info.dtype);
  const auto avoiding_zero = [&](Bits pattern) {
    return pattern == info.zero_bits() ? highest - 3 : pattern;
  };
  return {avoiding_zero(highest - 1), avoiding_zero(highest - 2)};
}

}  // namespace opcts
