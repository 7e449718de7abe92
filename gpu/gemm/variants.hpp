#pragma once

#include "opcts/gpu/gemm/problem.hpp"

namespace opcts::gpu::gemm {

/// tiled_RxC in plain arithmetic and mma_RxC on tensor cores, for tiles of R pixels by C columns.
void add_tile_variants(Registry<Variant>& registry, const Lowering& lowering);

/// `narrow`, for a transposed convolution with few output channels.
void add_narrow_variant(Registry<Variant>& registry, const Lowering& lowering);

/// `few_rows`, for a matrix product whose time goes to reading the weights.
void add_few_rows_variant(Registry<Variant>& registry, const Lowering& lowering);

/// `depthwise`, for a convolution with one input channel in each group.
void add_depthwise_variant(Registry<Variant>& registry, const Lowering& lowering);

}  // namespace opcts::gpu::gemm
