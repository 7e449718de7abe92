#pragma once

#include <cstdint>
#include <string>

#include "opcts/core/backend.hpp"

namespace opcts::runner {

/// What run.json says about a run.
struct RunInfo {
  /// "run", "onnx" or "check".
  std::string command;
  DeviceInfo device;
  std::uint64_t seed = 0;
  std::string kernel_dir;
};

}  // namespace opcts::runner
