#pragma once

#include <string>

#include "opcts/fixtures/fixture.hpp"

namespace opcts::runner {

/// Holds an output that was computed elsewhere to its reference, and adds the outcome to `verdict`.
/// True if it passes.
bool judge_stored(const std::string& name, const Tensor& stored, const Expected& expected,
                  const validation::Tolerance& tolerance, fixtures::Verdict& verdict);

}  // namespace opcts::runner
