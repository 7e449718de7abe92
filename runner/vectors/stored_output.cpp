#include "opcts/runner/vectors/stored_output.hpp"

#include <algorithm>

#include "opcts/validation/compare.hpp"

namespace opcts::runner {

bool judge_stored(const std::string& name, const Tensor& stored, const Expected& expected,
                  const validation::Tolerance& tolerance, fixtures::Verdict& verdict) {
  validation::Comparison comparison =
      validation::compare(name, stored, expected, tolerance, Box::whole(expected.value.shape()));
  verdict.compared += comparison.compared;
  verdict.tolerance_used = std::max(verdict.tolerance_used, comparison.tolerance_used);
  if (!comparison.failure) return true;
  verdict.status = fixtures::Status::fail;
  verdict.failures.push_back(std::move(*comparison.failure));
  return false;
}

}  // namespace opcts::runner
