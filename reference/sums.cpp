#include "opcts/reference/sums.hpp"

#include <cmath>
#include <limits>

#include "opcts/core/number.hpp"
#include "opcts/core/power_of_two.hpp"

namespace opcts::reference {

Numbers numbers_of(const Tensor& tensor) {
  Numbers numbers = tensor.values();
  if (const double zero = tensor.info().quantization.zero; zero != 0) {
    for (double& number : numbers) number -= zero;
  }
  return numbers;
}

std::vector<Numbers> operands_of(const Tensor& input, const Tensor& weights, const Tensor* bias) {
  std::vector<Numbers> operands;
  for (const Tensor* tensor : {&input, &weights, bias}) {
    if (tensor != nullptr) operands.push_back(numbers_of(*tensor));
  }
  return operands;
}

Tensor rounded(const TensorInfo& info, std::span<const double> numbers) {
  if (!is_quantized(info.dtype)) return {info, numbers};
  Numbers stored(numbers.begin(), numbers.end());
  for (double& number : stored) number = std::rint(number) + info.quantization.zero;
  return {info, stored};
}

Expected expect_sums(const TensorInfo& output, std::span<const Tensor> inputs, const SumOfProducts& sum,
                     Index terms, bool has_bias, const SumOfProducts& magnitude) {
  std::vector<Numbers> operands;
  for (const Tensor& input : inputs) operands.push_back(numbers_of(input));
  Numbers exact = sum(operands);
  for (Numbers& operand : operands) {
    for (double& number : operand) number = std::abs(number);
  }
  Tensor value = rounded(output, exact);
  return {
      std::move(value), Expected::Kind::sum, std::move(exact), (magnitude ? magnitude : sum)(operands), terms,
      has_bias};
}

double scaled_magnitude(double magnitude, double factor) {
  using Limits = std::numeric_limits<float>;
  if (factor == 1) return magnitude;
  if (magnitude > Limits::max()) return Limits::infinity();
  // A subnormal rounds as coarsely as the smallest normal number. Tolerances allow for that only unscaled.
  return (std::abs(factor) > 1 ? magnitude + Limits::min() : magnitude) * std::abs(factor);
}

void divide_sums(Expected& sums, std::span<const double> divisors) {
  for (std::size_t i = 0; i < divisors.size(); ++i) {
    sums.exact[i] /= divisors[i];
    sums.magnitude[i] = scaled_magnitude(sums.magnitude[i], 1 / divisors[i]);
  }
  sums.value = rounded(sums.value.info(), sums.exact);
  sums.further_roundings = Expected::roundings_in_division;
}

Expected requantize(const TensorInfo& output, Numbers sums, float input_scale, const Quantization& weights,
                    int channel_axis) {
  const double output_scale = output.quantization.scale();
  const Index run = dense_strides(output.shape)[channel_axis];
  Numbers magnitude(sums.size());
  for (Index first = 0; first < std::ssize(sums); first += run) {
    const double weight_scale = weights.scale(first / run % output.shape[channel_axis]);
    const bool scales_exactly =
        is_power_of_two(input_scale) && is_power_of_two(weight_scale) && is_power_of_two(output_scale);
    for (Index i = first; i < first + run; ++i) {
      const bool is_exact = scales_exactly && std::abs(sums[i]) <= 0x1p24;
      sums[i] = sums[i] * (input_scale * weight_scale) / output_scale;
      magnitude[i] = is_exact ? 0 : std::abs(sums[i]);
    }
  }
  Tensor value = rounded(output, sums);
  return {std::move(value), Expected::Kind::requantized, std::move(sums), std::move(magnitude)};
}

Expected finish_sums(const TensorInfo& output, Numbers sums, const TensorInfo& input,
                     const TensorInfo& weights, int channel_axis) {
  if (!is_quantized(output.dtype)) return {rounded(output, sums)};
  return requantize(output, std::move(sums), input.quantization.scale(), weights.quantization, channel_axis);
}

}  // namespace opcts::reference
