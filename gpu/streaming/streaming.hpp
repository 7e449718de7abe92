#pragma once

#include "opcts/gpu/variant.hpp"

// What the tuned variants that are bound by memory bandwidth share. Their kernels include streaming.h.
namespace opcts::gpu::streaming {

constexpr Index vector_bytes = 16;
/// What every full-profile device has.
constexpr Index local_memory_bytes = 32 << 10;

/// A launch of the kernel that is named as `file`.cl is, in groups of a power of two that the device allows.
Launch launch_of(const Job& job, const std::string& file, Index most_in_group = 128);
Launch& with_groups(Launch& launch, Index groups);
Launch& with_items(Launch& launch, Index items);

/// The three arguments of a DIVISOR parameter, for each value. Each is in [1, 2^31).
Launch& divisors(Launch& launch, std::initializer_list<Index> values);
/// An int for each value.
Launch& words(Launch& launch, std::initializer_list<Index> values);

/// The size of the equal pieces, each at most `most`, that cover `extent` in the fewest.
inline Index even_piece(Index extent, Index most) {
  return ceil_div(extent, ceil_div(extent, std::max<Index>(most, 1)));
}

/// An element's bits, repeated to fill 32.
Index repeated_in_word(Bits bits, int width);

/// Whether the last axis is contiguous, and its runs start and end on multiples of `lanes` elements.
bool has_whole_vectors(const View& view, Index lanes);
/// The same elements, `lanes` at a time. The dtype no longer says how wide they are.
View in_vectors(View view, Index lanes);
bool is_dense(const View& view);
/// Objects unless every input and output is dense, with no memory padding.
Objection needs_dense_tensors(const Job& job);

inline bool is_f32_or_f16(DType dtype) { return dtype == DType::f32 || dtype == DType::f16; }

/// A window that cannot be cut.
inline Dims whole_window(const Job& job) { return job.outputs[0].info.shape; }
/// A window that is cut between images only.
Dims whole_images(const Job& job);
/// The images of `part`.
View images_of(const View& view, const Box& part);

/// Registers an OpenCL variant, and adds what all of these have in common. It objects to tensors that need
/// 64-bit indices, or are empty. variant=auto takes it only on a GPU, and then ahead of the variants that are
/// not tuned; its own preference ranks it among the others. Below `least_elements` the launch costs more than
/// the work, and a further program is not worth compiling.
void add_tuned(Registry<Variant>& registry, Variant variant, Index least_elements = 1 << 14);

}  // namespace opcts::gpu::streaming
