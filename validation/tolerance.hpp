#pragma once

#include <vector>

#include "opcts/core/backend.hpp"
#include "opcts/core/expected.hpp"

namespace opcts::validation {

/// How far an output may be from its reference. docs/tolerances.md derives it.
struct Tolerance {
  /// For each element, the error allowed before the result is rounded to its dtype. Empty for bit-for-bit
  /// outputs.
  std::vector<double> bounds;
  /// The limit on the root mean square of error / magnitude; 0 where that check does not apply.
  double relative_rms = 0;
  /// Whether a float result must be the nearest value of its dtype, or may be either neighbour.
  bool rounds_to_nearest = true;
  /// If not, zero stands for any result below the normal range.
  bool keeps_subnormals = true;
};

/// What is known about the data that a sum was given.
enum class Data : std::uint8_t {
  /// Nothing: the user's own.
  arbitrary,
  /// Every partial sum is exact in f32, in any order.
  exact,
  /// At most one product in each sum is not zero; a bias may join it.
  impulse,
  /// Independent values with random signs.
  random,
};

Tolerance derive_tolerance(const Expected& expected, Data data, const Accuracy& accuracy);

}  // namespace opcts::validation
