#pragma once

#include "opcts/gpu/streaming/streaming.hpp"

namespace opcts::gpu::streaming {

/// An order in which to visit the elements of up to three views of one shape. walk.h is the kernel's side.
struct Walk {
  struct Axis {
    Index extent = 1;
    /// In each view.
    std::array<Index, 3> steps{};
  };

  /// In the first view's memory order, with as few axes as will do.
  explicit Walk(std::span<const View> views);

  /// The fastest first. There is at least one.
  std::vector<Axis> axes;

  /// Adds the WALK arguments, defines REPEATS, and sets the groups.
  void add_to(Launch& launch, Index repeats) const;
};

}  // namespace opcts::gpu::streaming
