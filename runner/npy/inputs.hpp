#pragma once

#include <span>
#include <string>
#include <vector>

#include "opcts/core/case.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::npy {

/// Reads an operator's inputs from `NAME=FILE` words, and sets the keys of `test` that describe them.
/// Floats change type only if `test` has its dtype set. No data is read until the case is known to be legal.
std::vector<Tensor> read_inputs(Case& test, std::span<const std::string> assignments);

}  // namespace opcts::npy
