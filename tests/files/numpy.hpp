#pragma once

#include "support/checks.hpp"
#include "support/program.hpp"

namespace opcts::testing {

/// Runs Python with NumPy as np, and fails the test if it does. Debian's own Python is the one that has
/// NumPy.
inline void numpy(const Workspace& here, const std::string& script) {
  check_exit(here.execute({"/usr/bin/python3", "-c", "import numpy as np\n" + script}), 0);
}

}  // namespace opcts::testing
