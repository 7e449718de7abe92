#pragma once

#include <string_view>

#include "opcts/core/errors.hpp"
#include "opcts/gpu/launch.hpp"

// A launch past a device's limit is a skip that names the limit.
namespace opcts::gpu {

inline void require_within(Index wanted, Index limit, std::string_view what) {
  if (wanted <= limit) return;
  throw Unsupported(fmt::format("the launch needs {} {}, and the device allows {}", wanted, what, limit));
}

/// To be checked before the build, which a group size past the limit may fail.
inline void require_grid_fits(const Launch& launch, const Target& target) {
  require_within(launch.group_size(), target.max_local, "work-items in a group");
  for (int axis = 0; axis < 3; ++axis) {
    require_within(launch.local[axis], target.max_local_sizes[axis], "work-items along a group");
    require_within(launch.groups[axis], target.max_groups[axis], "groups along a dimension");
  }
}

}  // namespace opcts::gpu
