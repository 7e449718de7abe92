#pragma once

#include "opcts/gpu/streaming/streaming.hpp"

namespace opcts::gpu::streaming {

/// Two views of one shape.
struct StridedCopy {
  View dst;
  View src;
};

using Copies = std::vector<StridedCopy>;

/// An operator that only rearranges elements.
struct Rearrangement {
  std::string op;
  /// The copies that write a part of the window.
  std::function<Copies(const Job&, const Box& part)> copies;
  std::function<Dims(const Job&)> window_step;
  std::function<Objection(const Job&)> placement_objection;
};

/// Variant `runs` takes any copy, in the widest accesses that both sides allow.
void add_runs_variant(Registry<Variant>& registry, const Rearrangement& rearrangement);
/// Variant `gather`, for one copy whose output interleaves a few runs of its input.
void add_gather_variant(Registry<Variant>& registry, const Rearrangement& rearrangement);
/// Variant `tiles`, for one copy whose sides are contiguous along different axes.
void add_tiles_variant(Registry<Variant>& registry, const Rearrangement& rearrangement);

}  // namespace opcts::gpu::streaming
