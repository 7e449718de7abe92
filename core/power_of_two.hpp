#pragma once

#include <cmath>

namespace opcts {

/// Scaling by such a number rounds nothing.
inline bool is_power_of_two(double value) {
  int exponent = 0;
  return std::frexp(value, &exponent) == 0.5;
}

}  // namespace opcts
