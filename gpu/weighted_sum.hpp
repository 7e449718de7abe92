#pragma once

#include "opcts/gpu/portable.hpp"

// The host's side of weighted_sum.h, for operators whose inputs are data, weights and an optional bias.
namespace opcts::gpu {

/// For Variant::tables. If quantized, one table: scale · weight_scale / out_scale in f32, for each of the
/// weights' scales. Otherwise none.
std::vector<Tensor> requantization_tables(const Job& job);

/// `kernel` over a part of the output, with `src`, `weights`, `dst` and what weighted_sum.h needs.
Portable weighted_sum(const Job& job, const std::string& kernel, const Box& part, const View& src);

}  // namespace opcts::gpu
