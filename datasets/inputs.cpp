#include "opcts/datasets/inputs.hpp"

#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/patterns.hpp"

namespace opcts::datasets {

std::vector<Round> rounds_of(const Case& test) {
  const std::vector<std::string> fills =
      test.is_default("fill") ? test.contract().fills : std::vector{test.word("fill")};
  std::vector<Round> rounds;
  for (int run = 0; run < test.integer("runs"); ++run) {
    for (const std::string& fill : fills) rounds.push_back({fill, run});
  }
  return rounds;
}

std::vector<Tensor> make_inputs(const Case& test, const Round& round, std::uint64_t seed) {
  const Signature signature = test.signature();
  Random random(seed, fmt::format("{} {} {}", test.problem_name(), round.fill, round.run));
  if (const auto& make = datasets().at(test.op()).inputs) return make({test, signature, round.fill, random});
  std::vector<Tensor> inputs;
  inputs.reserve(signature.inputs.size());
  for (const TensorInfo& info : signature.inputs) inputs.push_back(pattern_fill(info, round.fill, random));
  return inputs;
}

}  // namespace opcts::datasets
