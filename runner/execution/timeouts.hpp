#pragma once

#include <optional>

#include "opcts/core/case.hpp"

namespace opcts::runner {

/// How long one case may take, in seconds.
struct Timeout {
  static constexpr double least_default = 60;
  static constexpr double most_default = 1800;

  /// Without it the time grows with the case's work, since a network's layer is no hang on a slow device.
  std::optional<double> fixed;

  /// What every case gets.
  double least() const { return fixed.value_or(least_default); }
  double of(const Case& test) const;
};

}  // namespace opcts::runner
