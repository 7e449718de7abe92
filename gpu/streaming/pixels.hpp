#pragma once

#include "opcts/gpu/streaming/streaming.hpp"

namespace opcts::gpu::streaming {

/// A launch of `file`.cl with the IMAGES arguments of pixels.h, for the images of `part`. `src` has rank 4.
/// A work-item takes `lanes` channels, a multiple of 4, and up to `most_rows` rows.
Launch over_pixels(const Job& job, const std::string& file, const View& src, const Box& part, Index lanes = 8,
                   Index most_rows = 1);

/// Registers the variant `pixels`, for images whose N and C stay as they are.
void add_pixels_variant(Registry<Variant>& registry, Variant variant);

}  // namespace opcts::gpu::streaming
