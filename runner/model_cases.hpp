#pragma once

#include <span>
#include <string>
#include <vector>

#include "opcts/core/case.hpp"

namespace opcts::runner {

/// The distinct cases of an ONNX model's layers, in the graph's order. `dimensions` holds NAME=EXTENT for
/// its symbolic dimensions. Says on standard error what they leave uncovered, and refuses a model with none.
std::vector<Case> model_cases(const std::string& path, std::span<const std::string> dimensions);

}  // namespace opcts::runner
