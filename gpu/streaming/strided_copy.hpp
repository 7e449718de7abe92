#pragma once

#include "opcts/gpu/streaming/streaming.hpp"

namespace opcts::gpu::streaming {

/// Two views of one shape.
struct StridedCopy {
  View dst;
  View src;
};

/// An operator that only rearranges elements.
struct Rearrangement {
  std::string op;
  /// The copies that write a part of the window.
  std::function<std::vector<StridedCopy>(const Job&, const Box& part)> copies;
  std::function<Dims(const Job&)> window_step;
};

/// Gives it the variants `runs` and `gather`.
void add_copy_variants(Registry<Variant>& registry, const Rearrangement& rearrangement);

}  // namespace opcts::gpu::streaming
