#pragma once

#include "opcts/gpu/portable.hpp"

// Launches that the variants of several operators share.
namespace opcts::gpu {

/// Writes `part` of `dst`: input (y, x) at origin + (y, x) · stride, and zero elsewhere. The origin may be
/// negative.
Launch zero_insertion(const Job& job, const View& dst, const Box& part, Size2 origin, Size2 stride);

/// Writes `part` of the first output with its zero.
Launch zero_fill(const Job& job, const Box& part);

}  // namespace opcts::gpu
