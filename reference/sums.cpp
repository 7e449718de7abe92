#include "opcts/reference/sums.hpp"

#include <cmath>

#include "opcts/core/number.hpp"

namespace opcts::reference {
namespace {

bool is_power_of_two(double value) {
  int exponent = 0;
  return std::frexp(value, &exponent) == 0.5;
}

}  // namespace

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

}  // namespace opcts::reference
