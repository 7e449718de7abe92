#pragma once

#include "opcts/core/registry.hpp"

namespace opcts::datasets {

struct Dataset {};

Registry<Dataset>& datasets();

}  // namespace opcts::datasets
