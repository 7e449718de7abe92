#pragma once

#include <cstdint>

#include "opcts/core/number.hpp"
#include "opcts/core/tensor.hpp"

// Integer elements in 64 bits. Arithmetic on them wraps, as in NumPy.
namespace opcts::reference {

inline std::int64_t integer_of(DType dtype, Bits bits) {
  const Bits sign = traits(dtype).is_signed ? top_bit(dtype) : 0;
  return static_cast<std::int64_t>((bits ^ sign) - sign);
}

inline std::int64_t integer_at(const Tensor& tensor, Index element) {
  return integer_of(tensor.dtype(), tensor.bits(element));
}

inline Bits negated(std::int64_t number) { return -static_cast<Bits>(number); }

}  // namespace opcts::reference
