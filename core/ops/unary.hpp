#pragma once

#include <optional>

#include "opcts/core/case.hpp"

namespace opcts {

/// A function of each element.
struct Unary {
  /// kernels/portable/unary.h numbers them alike. `gelu_tanh` is the operator gelu with form=tanh.
  enum class Function : std::uint8_t {
    relu,
    leaky_relu,
    clip,
    elu,
    sigmoid,
    hard_sigmoid,
    hard_swish,
    tanh,
    gelu,
    erf,
    exp,
    log,
    sqrt,
    abs,
    neg,
    gelu_tanh,
  };

  Function function = Function::relu;
  /// For leaky_relu, elu and hard_sigmoid.
  float alpha = 0;
  /// For hard_sigmoid.
  float beta = 0;
  /// For clip.
  std::optional<float> min;
  std::optional<float> max;

  static Unary from(const Case& test);
  TensorInfo output(const TensorInfo& input) const;
};

/// The family's operators, in the order of Function.
const std::vector<std::string>& unary_operators();

}  // namespace opcts
