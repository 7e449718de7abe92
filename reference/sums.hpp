#pragma once

// What the references that add up products have in common. They compute in double, in which every product of
// two elements is exact.

#include <functional>
#include <span>
#include <vector>

#include "opcts/core/expected.hpp"

namespace opcts::reference {

using Numbers = std::vector<double>;

/// The elements, less the zero point when quantized.
Numbers numbers_of(const Tensor& tensor);
/// The numbers of each tensor. `bias` may be null.
std::vector<Numbers> operands_of(const Tensor& input, const Tensor& weights, const Tensor* bias);
/// Rounds each number to the dtype; when quantized, to an integer, to which it adds the zero point.
Tensor rounded(const TensorInfo& info, std::span<const double> numbers);

/// Gives each output element as a sum of products, from the numbers of each input.
using SumOfProducts = std::function<Numbers(std::span<const Numbers> inputs)>;

/// A float output. `sum` runs a second time on absolute values, which gives Σ|a·b|; `magnitude`, if
/// given, runs then in its place.
Expected expect_sums(const TensorInfo& output, std::span<const Tensor> inputs, const SumOfProducts& sum,
                     Index terms, bool has_bias, const SumOfProducts& magnitude = {});

/// What stands for Σ|a·b| once the finished sum is multiplied by `factor`. Infinite if the sum may overflow
/// first.
double scaled_magnitude(double magnitude, double factor);

/// Turns float sums into means.
void divide_sums(Expected& sums, std::span<const double> divisors);

/// A quantized output from its integer sums. Along `channel_axis`, each channel may have its own weight
/// scale.
Expected requantize(const TensorInfo& output, Numbers sums, float input_scale, const Quantization& weights,
                    int channel_axis);

/// The output for these sums. Only a quantized one comes with what its tolerance is derived from.
Expected finish_sums(const TensorInfo& output, Numbers sums, const TensorInfo& input,
                     const TensorInfo& weights, int channel_axis);

}  // namespace opcts::reference
