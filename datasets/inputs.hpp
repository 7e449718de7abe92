#pragma once

#include <string>
#include <vector>

#include "opcts/core/case.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::datasets {

/// One set of input data for a case.
struct Round {
  std::string fill;
  /// Counts from 0 to `runs` − 1.
  int run = 0;
};

/// What the case's `fill` and `runs` keys call for, in order.
std::vector<Round> rounds_of(const Case& test);

/// The bytes depend only on the seed, the round and the case's problem keys.
std::vector<Tensor> make_inputs(const Case& test, const Round& round, std::uint64_t seed);

}  // namespace opcts::datasets
