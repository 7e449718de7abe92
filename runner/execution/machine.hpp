#pragma once

#include "opcts/datasets/levels.hpp"

namespace opcts::runner {

/// Those that this process may use.
int usable_cores();

/// As many workers as the cores and the memory that this process may use have room for.
int default_jobs(datasets::Level level);

}  // namespace opcts::runner
