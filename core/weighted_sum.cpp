#include "opcts/core/weighted_sum.hpp"

#include <cmath>

namespace opcts {

std::vector<DType> weighted_sum_dtypes() {
  return {DType::f16, DType::bf16, DType::f32, DType::qu8, DType::qs8};
}

std::vector<Key> with_quantization_keys(std::vector<Key> keys) {
  keys.insert(keys.end(),
              {real_key("weight_scale", 0, "1", "of quantized weights: one, or one for each output channel"),
               integer_key("weight_zero", 1, -128, "0", "zero point of quantized weights"),
               real_key("out_scale", 1, "1", "of a quantized output"),
               integer_key("out_zero", 1, -128, "0", "zero point of a quantized output")});
  return keys;
}

std::vector<Key> filter_keys() {
  return {integer_key("channels", 1, 1, "1", "Cout, the number of output channels"),
          integer_key("groups", 1, 1, "1", "how many groups the channels form"),
          flag_key("bias", "adds the input 'bias'")};
}

Key raw_sums_key() { return flag_key("raw", "gives the quantized sums as s32, without scaling them"); }

TensorInfo bias_for(const TensorInfo& input, const Dims& shape) {
  return {shape, is_quantized(input.dtype) ? DType::s32 : input.dtype, input.layout, {}};
}

void require_channel_bias(const TensorInfo& input, const TensorInfo* bias, Index channels) {
  const TensorInfo wanted = bias_for(input, {channels});
  if (bias != nullptr && (bias->shape != wanted.shape || bias->dtype != wanted.dtype))
    refuse("'bias' must be {}, not {}", to_string(wanted), to_string(*bias));
}

void require_quantized_sums(const TensorInfo& input, const TensorInfo& weights, const TensorInfo& output,
                            Index channels, Index terms) {
  if (!is_quantized(input.dtype)) return;
  for (const TensorInfo* info : {&input, &weights, &output}) info->validate();
  const Index scales = std::ssize(weights.quantization.scales);
  require(scales == 1 || scales == channels, rules::scale_for_each_channel, "{} for {} channels", scales,
          channels);
  require(terms <= max_quantized_terms, rules::quantized_sum_fits, "it has {}", terms);
  for (const double weight_scale : weights.quantization.scales) {
    const double multiplier = input.quantization.scale() * weight_scale / output.quantization.scale();
    require(std::abs(std::log2(multiplier)) <= 64, rules::multiplier_fits, "it is {}", multiplier);
  }
}

TensorInfo raw_sums_for(const TensorInfo& output, const TensorInfo& input, const TensorInfo& weights,
                        bool has_bias) {
  require(is_quantized(input.dtype), rules::raw_sums_are_bare, "the dtype is {}", to_string(input.dtype));
  const Quantization plain{{1}, 0};
  require(!has_bias && output.quantization == plain && input.quantization.scales == plain.scales &&
              weights.quantization.scales == plain.scales,
          rules::raw_sums_are_bare, "one is given");
  return {output.shape, DType::s32, output.layout, {}};
}

Image describe_filter(Case& test, std::span<const TensorInfo> inputs) {
  if (inputs.size() < 2) refuse("{} needs the input 'weights'", test.op());
  if (inputs[1].shape.rank() != 4)
    refuse("'weights' must have rank 4, not shape {}", to_string(inputs[1].shape));
  const Dims weights = to_nchw(inputs[1].shape, test.layout());
  test.set("kernel", Dims{weights[2], weights[3]});
  test.set("bias", inputs.size() > 2 ? 1 : 0);
  return {weights[0], weights[1], weights[2], weights[3]};
}

}  // namespace opcts
