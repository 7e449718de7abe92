#pragma once

#include <string_view>
#include <vector>

#include "opcts/core/case.hpp"

// What the contracts of conv, deconv, matmul and gemm share. Their inputs are data, weights and a bias.
namespace opcts {

/// The most products in one quantized sum, so that they add up within 32 bits.
constexpr Index max_quantized_terms = 32768;

std::vector<DType> weighted_sum_dtypes();

/// `keys`, then weight_scale, weight_zero, out_scale and out_zero.
std::vector<Key> with_quantization_keys(std::vector<Key> keys);
/// The keys channels, groups and bias of a convolution.
std::vector<Key> filter_keys();
/// The flag `raw`.
Key raw_sums_key();

/// s32 for a quantized input.
TensorInfo bias_for(const TensorInfo& input, const Dims& shape);
/// Refuses a bias, unless it is null, that does not hold one element for each channel.
void require_channel_bias(const TensorInfo& input, const TensorInfo* bias, Index channels);

/// Checks the rules on quantized sums of `terms` products. Any other dtype passes.
void require_quantized_sums(const TensorInfo& input, const TensorInfo& weights, const TensorInfo& output,
                            Index channels, Index terms);
/// What `output` becomes when it keeps the integer sums as they are.
TensorInfo raw_sums_for(const TensorInfo& output, const TensorInfo& input, const TensorInfo& weights,
                        bool has_bias);

/// Sets the keys kernel and bias of a convolution, and returns its weights' extents.
Image describe_filter(Case& test, std::span<const TensorInfo> inputs);

namespace rules {
constexpr std::string_view groups_divide_channels = "Cin and Cout must be multiples of groups";
constexpr std::string_view scale_for_each_channel =
    "weight_scale must be one number, or one for each output channel";
constexpr std::string_view quantized_sum_fits = "a quantized sum may have at most 32768 products";
constexpr std::string_view multiplier_fits = "scale*weight_scale/out_scale must lie between 2^-64 and 2^64";
constexpr std::string_view raw_sums_are_bare =
    "raw=1 needs a quantized dtype, and takes no bias, scale or out_zero";
}  // namespace rules

}  // namespace opcts
