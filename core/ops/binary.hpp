#pragma once

#include "opcts/core/case.hpp"

namespace opcts {

/// Combines the elements of tensors that broadcast together.
struct Binary {
  /// kernels/portable/binary.h numbers them alike.
  enum class Function : std::uint8_t { add, sub, mul, div, min, max, prelu };

  Function function = Function::add;

  static Binary from(const Case& test);
  /// Whether it takes one or three inputs as well as two.
  bool is_variadic() const {
    return function == Function::add || function == Function::min || function == Function::max;
  }
  TensorInfo output(std::span<const TensorInfo> inputs) const;
};

/// The family's operators, in the order of Function.
const std::vector<std::string>& binary_operators();

}  // namespace opcts
