#pragma once

#include <span>
#include <string>
#include <vector>

#include "opcts/core/backend.hpp"
#include "opcts/runner/cli/arguments.hpp"

// How a target that cannot host the runner declares its arithmetic.
namespace opcts::runner {

/// --accuracy, which may be repeated.
void declare_accuracy(Arguments& arguments, std::vector<std::string>& words);

/// Refuses an unknown word, and two that contradict each other.
Accuracy parse_accuracy(std::span<const std::string> words);

}  // namespace opcts::runner
