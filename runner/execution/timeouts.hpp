#pragma once

#include "opcts/core/case.hpp"

namespace opcts::runner {

constexpr double least_default_timeout = 60;
constexpr double most_default_timeout = 1800;

/// In seconds. It grows with the case's work, since a network's layer is no hang on a slow device.
double default_timeout(const Case& test);

}  // namespace opcts::runner
