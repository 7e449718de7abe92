#pragma once

#include <optional>
#include <string>

#include "opcts/validation/failure.hpp"
#include "opcts/validation/tolerance.hpp"

namespace opcts::validation {

/// On fewer elements a root mean square says no more than the largest error does.
constexpr Index min_rms_elements = 64;

struct Comparison {
  std::optional<Failure> failure;
  Index compared = 0;
  /// The largest share of a bound that the output used; above 1 for a failure of an inexact check.
  double tolerance_used = 0;
};

/// Compares `region` of an output with its reference.
Comparison compare(const std::string& name, const Tensor& got, const Expected& expected,
                   const Tolerance& tolerance, const Box& region);

/// Whether compare() takes one element of `got`, by its row-major position.
bool accepts_element(const Tensor& got, const Expected& expected, const Tolerance& tolerance, Index element);

/// An output in which compare() accepts no element, to start from.
Tensor poisoned_output(const Expected& expected);

}  // namespace opcts::validation
