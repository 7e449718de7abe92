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
  /// T is unsigned, and at least as wide as the dtype.
  template <class T>
  std::make_signed_t<T> rank(T bits) const {
    using Rank = std::make_signed_t<T>;
    const auto sign = static_cast<T>(sign_);
    if (infinity_ == 0)
      return static_cast<Rank>(sign == 0 ? bits ^ std::numeric_limits<Rank>::min() : (bits ^ sign) - sign);
    const auto size = static_cast<Rank>(bits & ~sign);
    const Rank negative = (bits & sign) != 0 ? -1 : 0;
    return size > static_cast<Rank>(infinity_) ? std::numeric_limits<Rank>::max()
                                               : (size ^ negative) - negative;
  }

 private:
  Bits sign_;
  Bits infinity_;
};

}  // namespace opcts::reference
