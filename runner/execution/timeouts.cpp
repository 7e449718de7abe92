#include "opcts/runner/execution/timeouts.hpp"

#include <algorithm>

#include "opcts/core/contract.hpp"
#include "opcts/datasets/inputs.hpp"

namespace opcts::runner {

double Timeout::of(const Case& test) const {
  if (fixed) return *fixed;
  // Elements and multiply-adds. Well under what one busy core does through the slowest kernels.
  constexpr double work_a_second = 4e6;
  const Signature signature = test.signature();
  double work = signature.operations;
  for (const auto* infos : {&signature.inputs, &signature.outputs}) {
    for (const TensorInfo& info : *infos) work += static_cast<double>(info.elements());
  }
  work *= static_cast<double>(datasets::rounds_of(test).size());
  return std::clamp(work / work_a_second, least_default, most_default);
}

}  // namespace opcts::runner
