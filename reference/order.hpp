#pragma once

#include <limits>

#include "opcts/core/number.hpp"

namespace opcts::reference {

/// Orders the elements of a dtype by their bits, so that an s64 keeps every digit.
class Order {
 public:
  explicit Order(DType dtype)
      : sign_(traits(dtype).is_signed ? top_bit(dtype) : 0),
        infinity_(is_float(dtype) ? highest_bits(dtype) : 0) {}

  /// Greater for a greater number, and equal for −0 and +0. All NaNs share the top rank.
  std::int64_t rank(Bits bits) const {
    if (infinity_ == 0) return static_cast<std::int64_t>((bits ^ sign_) - sign_);
    const auto size = static_cast<std::int64_t>(bits & ~sign_);
    if (size > infinity_) return std::numeric_limits<std::int64_t>::max();
    const std::int64_t negative = (bits & sign_) != 0 ? -1 : 0;
    return (size ^ negative) - negative;
  }

 private:
  Bits sign_;
  Bits infinity_;
};

}  // namespace opcts::reference
