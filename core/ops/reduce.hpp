#pragma once

#include <optional>

#include "opcts/core/case.hpp"
#include "opcts/core/folding.hpp"

namespace opcts {

/// One result from each row of elements.
struct Reduce {
  enum class Function : std::uint8_t { sum, mean, min, max, argmin, argmax };

  Function function = Function::sum;
  /// Every axis if not given. argmin and argmax take one.
  std::optional<Integers> axes;
  bool keepdims = true;
  /// Whether argmin and argmax give the last of equal elements.
  bool last = false;

  static Reduce from(const Case& test);
  bool adds() const { return function <= Function::mean; }
  bool finds_index() const { return function >= Function::argmin; }
  bool finds_least() const { return function == Function::min || function == Function::argmin; }

  Folding folding(const Dims& input) const {
    return axes ? Folding(input, *axes) : Folding::from_axis(input, 0);
  }
  TensorInfo output(const TensorInfo& input) const;
};

/// The family's operators, in the order of Function.
const std::vector<std::string>& reduce_operators();

}  // namespace opcts
