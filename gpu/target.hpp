#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "opcts/core/backend.hpp"

namespace opcts::gpu {

enum class Api : std::uint8_t { opencl, gles };

inline std::string_view to_string(Api api) { return api == Api::opencl ? "opencl" : "gles"; }

/// One number for each grid dimension: x, y, z.
using Grid = std::array<Index, 3>;

/// What a launch plan may know about a device. The defaults stand for any device of the API.
struct Target {
  Api api = Api::opencl;
  bool is_gpu = false;
  Index compute_units = 1;
  /// The most work-items in a group, in all and along each dimension, and the most groups in one launch.
  Index max_local = 1024;
  Grid max_local_sizes{1024, 1024, 64};
  Grid max_groups{Index{1} << 31, Index{1} << 31, Index{1} << 31};
  /// "cpu", "embedded", "subnormals", "nonfinite", "int64", "fp16" (cl_khr_fp16), "ptx" (inline PTX) and
  /// "mma" (PTX for sm_80 or later).
  std::vector<std::string> capabilities;
  /// Of f32 arithmetic, and of native half arithmetic.
  Accuracy accuracy;
  Accuracy half_accuracy;

  bool has(std::string_view capability) const {
    return std::ranges::find(capabilities, capability) != capabilities.end();
  }
};

}  // namespace opcts::gpu
