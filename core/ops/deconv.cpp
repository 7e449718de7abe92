#include "opcts/core/ops/deconv.hpp"

#include <algorithm>

#include "opcts/core/weighted_sum.hpp"

#include "opcts/core/sliding_region.hpp"

namespace opcts {
namespace {

constexpr std::string_view output_pad_small = "output_pad must be smaller than the stride or the dilation";

Signature signature_of(const Case& test) {
  const Deconv params = Deconv::from(test);
  const TensorInfo input = test.input();
  const Index channels = test.integer("channels");
  const Size2 kernel = test.size2("kernel");
  require(channels % params.groups == 0, rules::groups_divide_channels, "Cout is {} and groups is {}",
          channels, params.groups);
  TensorInfo weights = input.with_image({input.image().c, channels / params.groups, kernel.h, kernel.w});
  weights.quantization = test.quantization("weight_scale", "weight_zero");
  Signature signature{{input, weights}, {params.output(input, weights, nullptr)}};
  if (test.flag("bias")) signature.inputs.push_back(bias_for(input, {channels}));
  signature.operations = static_cast<double>(input.elements()) * weights.image().c * kernel.h * kernel.w;
  return signature;
}

void describe_inputs(Case& test, std::span<const TensorInfo> inputs) {
  test.set("channels", checked_mul(describe_filter(test, inputs).c, test.integer("groups")));
}

Box valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const ChannelGroup group{signature.inputs[0].image().c / test.integer("groups"),
                           signature.inputs[1].image().c};
  return sliding_valid_region(test, signature, input_valid, &SlidingAxis::covering_windows, group);
}

}  // namespace

Deconv Deconv::from(const Case& test) {
  return {test.size2("stride"),     test.border("pad"),     test.size2("dilation"),
          test.size2("output_pad"), test.integer("groups"), test.quantization("out_scale", "out_zero")};
}

Sliding Deconv::sliding(const TensorInfo& weights) const {
  const Image filter = weights.image();
  return {{filter.h, filter.w}, stride, pad, dilation};
}

Index Deconv::terms(const TensorInfo& weights) const {
  return checked_mul(weights.shape[0] / groups, sliding(weights).most_covering_taps());
}

TensorInfo Deconv::output(const TensorInfo& input, const TensorInfo& weights, const TensorInfo* bias) const {
  require_dtype(input.dtype, weighted_sum_dtypes());
  const auto [n, c, h, w] = input.image();
  if (weights.shape.rank() != 4 || weights.shape[0] != c || weights.dtype != input.dtype ||
      weights.layout != input.layout) {
    refuse("'weights' must be {} of rank 4 with Cin = {}, in the input's layout, not {}",
           to_string(input.dtype), c, to_string(weights));
  }
  const Sliding window = sliding(weights);
  window.validate();
  require(h >= 1 && w >= 1, rules::image_not_empty, "they are {}x{}", h, w);
  require(groups >= 1 && c % groups == 0, rules::groups_divide_channels, "Cin is {} and groups is {}", c,
          groups);
  const auto extent = [](const SlidingAxis& axis, Index inputs, Index extra) {
    require(extra >= 0 && extra < std::max(axis.stride, axis.dilation), output_pad_small,
            "it is {}, with stride {} and dilation {}", extra, axis.stride, axis.dilation);
    const Index outputs = axis.covered_extent(inputs) + extra;
    require(outputs >= 1, rules::output_not_empty, "an extent would be {}", outputs);
    return outputs;
  };
  const Index channels = checked_mul(weights.image().c, groups);
  TensorInfo result = input.with_image(
      {n, channels, extent(window.rows(), h, output_pad.h), extent(window.columns(), w, output_pad.w)});
  result.quantization = output_quantization;
  require_channel_bias(input, bias, channels);
  if (is_quantized(input.dtype)) require_quantized_sums(input, weights, result, channels, terms(weights));
  return result;
}

void add_deconv(Registry<Contract>& registry) {
  std::vector<Key> keys = with_quantization_keys(filter_keys());
  keys.insert(keys.begin(),
              integer_key("output_pad", 2, 0, "0", "further rows at the bottom, and columns on the right"));
  add_contract(registry,
               {
                   .name = "deconv",
                   .summary = "transposed convolution",
                   .inputs = {"input", "weights", "bias"},
                   .dtypes = weighted_sum_dtypes(),
                   .keys = Sliding::keys({"kernel", "stride", "pad", "dilation"}, std::move(keys)),
                   .rules = {rules::rank_four, rules::image_not_empty, rules::groups_divide_channels,
                             output_pad_small, rules::output_not_empty, rules::scale_for_each_channel,
                             rules::quantized_sum_fits, rules::multiplier_fits},
                   .fills = {"exact", "impulse", "real"},
                   .extra_fills = {"nonfinite", "subnormal"},
                   .signature = signature_of,
                   .valid_region = valid_region,
                   .describe_inputs = describe_inputs,
               });
}

}  // namespace opcts
