#include "opcts/core/ops/conv.hpp"

#include "opcts/core/weighted_sum.hpp"

#include "opcts/core/sliding_region.hpp"

namespace opcts {
namespace {

Signature signature_of(const Case& test) {
  const Conv params = Conv::from(test);
  const TensorInfo input = test.input();
  const Index channels = test.integer("channels");
  const Size2 kernel = test.size2("kernel");
  TensorInfo weights = input.with_image({channels, input.image().c / params.groups, kernel.h, kernel.w});
  weights.quantization = test.quantization("weight_scale", "weight_zero");
  Signature signature{{input, weights}};
  if (test.flag("bias")) signature.inputs.push_back(bias_for(input, {channels}));
  signature.outputs = {params.output(input, weights, test.flag("bias") ? &signature.inputs[2] : nullptr)};
  signature.operations = static_cast<double>(signature.outputs[0].elements()) * Conv::terms(weights);
  return signature;
}

void describe_inputs(Case& test, std::span<const TensorInfo> inputs) {
  test.set("channels", describe_filter(test, inputs).n);
}

Box valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const ChannelGroup group{signature.inputs[1].image().c, test.integer("channels") / test.integer("groups")};
  return sliding_valid_region(test, signature, input_valid, &SlidingAxis::window_reads, group);
}

}  // namespace

Conv Conv::from(const Case& test) {
  return {test.size2("stride"),
          test.border("pad"),
          test.size2("dilation"),
          test.integer("groups"),
          test.quantization("out_scale", "out_zero"),
          test.flag("raw")};
}

Sliding Conv::sliding(const TensorInfo& weights) const {
  const Image filter = weights.image();
  return {{filter.h, filter.w}, stride, pad, dilation};
}

Index Conv::terms(const TensorInfo& weights) {
  const Image filter = weights.image();
  return Dims{filter.c, filter.h, filter.w}.product();
}

TensorInfo Conv::output(const TensorInfo& input, const TensorInfo& weights, const TensorInfo* bias) const {
  require_dtype(input.dtype, weighted_sum_dtypes());
  const auto [n, c, h, w] = input.image();
  require(groups >= 1 && c % groups == 0, rules::groups_divide_channels, "Cin is {} and groups is {}", c,
          groups);
  if (weights.shape.rank() != 4 || weights.image().c != c / groups || weights.dtype != input.dtype ||
      weights.layout != input.layout) {
    refuse("'weights' must be {} of rank 4 with Cin / groups = {}, in the input's layout, not {}",
           to_string(input.dtype), c / groups, to_string(weights));
  }
  const Index channels = weights.shape[0];
  require(channels % groups == 0, rules::groups_divide_channels, "Cout is {} and groups is {}", channels,
          groups);
  const Sliding window = sliding(weights);
  window.validate();
  require(h >= 1 && w >= 1, rules::image_not_empty, "they are {}x{}", h, w);
  require_channel_bias(input, bias, channels);
  TensorInfo result =
      input.with_image({n, channels, window.rows().positions(h), window.columns().positions(w)});
  result.quantization = output_quantization;
  require_quantized_sums(input, weights, result, channels, terms(weights));
  return raw ? raw_sums_for(result, input, weights, bias != nullptr) : result;
}

void add_conv(Registry<Contract>& registry) {
  std::vector<Key> keys = with_quantization_keys(filter_keys());
  keys.push_back(raw_sums_key());
  add_contract(registry,
               {
                   .name = "conv",
                   .summary = "convolution: plain, grouped or depthwise",
                   .inputs = {"input", "weights", "bias"},
                   .dtypes = weighted_sum_dtypes(),
                   .keys = Sliding::keys({"kernel", "stride", "pad", "dilation"}, std::move(keys)),
                   .rules = {rules::rank_four, rules::image_not_empty, rules::groups_divide_channels,
                             rules::window_fits, rules::scale_for_each_channel, rules::quantized_sum_fits,
                             rules::multiplier_fits, rules::raw_sums_are_bare},
                   .fills = {"exact", "impulse", "real"},
                   .extra_fills = {"nonfinite", "subnormal"},
                   .signature = signature_of,
                   .valid_region = valid_region,
                   .describe_inputs = describe_inputs,
               });
}

}  // namespace opcts
