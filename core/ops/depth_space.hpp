#pragma once

#include "opcts/core/case.hpp"

namespace opcts {

/// The parameters of depth_to_space and of its inverse, space_to_depth.
struct DepthSpace {
  /// How a deep channel splits: dcr is (row, column, channel), crd is (channel, row, column).
  enum class Mode : std::uint8_t { dcr, crd };

  Index block = 1;
  Mode mode = Mode::dcr;

  static DepthSpace from(const Case& test);
  /// The output of depth_to_space.
  TensorInfo spatial(const TensorInfo& deep) const;
  /// The output of space_to_depth.
  TensorInfo deep(const TensorInfo& spatial) const;
};

}  // namespace opcts
