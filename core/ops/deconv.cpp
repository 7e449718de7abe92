#include "opcts/core/ops/deconv.hpp"

#include <algorithm>
#include <cmath>

namespace opcts {
namespace {

constexpr std::string_view groups_divide_channels = "Cin and Cout must be multiples of groups";
constexpr std::string_view output_pad_small = "output_pad must be smaller than the stride or the dilation";
constexpr std::string_view scale_for_each_channel =
    "weight_scale must be one number, or one for each output channel";
constexpr std::string_view quantized_sum_fits = "a quantized sum may have at most 32768 products";
constexpr std::string_view multiplier_fits = "scale*weight_scale/out_scale must lie between 2^-64 and 2^64";

std::vector<DType> deconv_dtypes() { return {DType::f16, DType::bf16, DType::f32, DType::qu8, DType::qs8}; }

TensorInfo bias_for(const TensorInfo& input, Index channels) {
  return {{channels}, is_quantized(input.dtype) ? DType::s32 : input.dtype, input.layout, {}};
}

void require_quantization(const Deconv& params, const TensorInfo& input, const TensorInfo& weights,
                          const TensorInfo& output) {
  for (const TensorInfo* info : {&input, &weights, &output}) info->validate();
  const Index channels = output.image().c;
  const Index scales = std::ssize(weights.quantization.scales);
  require(scales == 1 || scales == channels, scale_for_each_channel, "{} for {} channels", scales, channels);
  require(params.terms(weights) <= max_quantized_terms, quantized_sum_fits, "it has {}",
          params.terms(weights));
  for (const double weight_scale : weights.quantization.scales) {
    const double multiplier = input.quantization.scale() * weight_scale / output.quantization.scale();
    require(std::abs(std::log2(multiplier)) <= 64, multiplier_fits, "it is {}", multiplier);
  }
}

Signature signature_of(const Case& test) {
  const Deconv params = Deconv::from(test);
  const TensorInfo input = test.input();
  const Index channels = test.integer("channels");
  const Size2 kernel = test.size2("kernel");
  require(channels % params.groups == 0, groups_divide_channels, "Cout is {} and groups is {}", channels,
          params.groups);
  TensorInfo weights = input.with_image({input.image().c, channels / params.groups, kernel.h, kernel.w});
  weights.quantization = test.quantization("weight_scale", "weight_zero");
  Signature signature{{input, weights}, {params.output(input, weights, nullptr)}};
  if (test.flag("bias")) signature.inputs.push_back(bias_for(input, channels));
  signature.operations = static_cast<double>(input.elements()) * weights.image().c * kernel.h * kernel.w;
  return signature;
}

void describe_inputs(Case& test, std::span<const TensorInfo> inputs) {
  if (inputs.size() < 2) refuse("deconv needs the input 'weights'");
  if (inputs[1].shape.rank() != 4)
    refuse("'weights' must have rank 4, not shape {}", to_string(inputs[1].shape));
  const Dims weights = to_nchw(inputs[1].shape, test.layout());
  test.set("kernel", Dims{weights[2], weights[3]});
  test.set("channels", checked_mul(weights[1], test.integer("groups")));
  test.set("bias", inputs.size() > 2 ? 1 : 0);
}

Box valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const Sliding sliding = Sliding::from(test);
  const Layout layout = test.layout();
  const Dims extents = to_nchw(signature.inputs[0].shape, layout);
  const Index group_inputs = extents[1] / test.integer("groups");
  const Index group_outputs = signature.inputs[1].image().c;
  const Box valid = to_nchw(input_valid, layout);
  const auto reads = [&](int axis, Index at) {
    if (axis >= 2)
      return sliding.along(axis).covering_windows(at, extents[axis], valid.begin[axis], valid.end[axis]);
    if (axis == 0) return reads_if(valid.contains(0, at));
    const Index first = at / group_outputs * group_inputs;
    return reads_if(valid.contains(1, first) && valid.contains(1, first + group_inputs - 1));
  };
  return from_nchw(largest_valid_box(to_nchw(signature.outputs[0].shape, layout), reads), layout);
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
  require_dtype(input.dtype, deconv_dtypes());
  const auto [n, c, h, w] = input.image();
  if (weights.shape.rank() != 4 || weights.shape[0] != c || weights.dtype != input.dtype ||
      weights.layout != input.layout) {
    refuse("'weights' must be {} of rank 4 with Cin = {}, in the input's layout, not {}",
           to_string(input.dtype), c, to_string(weights));
  }
  const Sliding window = sliding(weights);
  window.validate();
  require(h >= 1 && w >= 1, rules::image_not_empty, "they are {}x{}", h, w);
  require(groups >= 1 && c % groups == 0, groups_divide_channels, "Cin is {} and groups is {}", c, groups);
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
  if (const TensorInfo wanted = bias_for(input, channels);
      bias != nullptr && (bias->shape != wanted.shape || bias->dtype != wanted.dtype)) {
    refuse("'bias' must be {}, not {}", to_string(wanted), to_string(*bias));
  }
  if (is_quantized(input.dtype)) require_quantization(*this, input, weights, result);
  return result;
}

void add_deconv(Registry<Contract>& registry) {
  add_contract(
      registry,
      {
          .name = "deconv",
          .summary = "transposed convolution",
          .inputs = {"input", "weights", "bias"},
          .dtypes = deconv_dtypes(),
          .keys = Sliding::keys(
              {"kernel", "stride", "pad", "dilation"},
              {integer_key("output_pad", 2, 0, "0", "further rows at the bottom, and columns on the right"),
               integer_key("channels", 1, 1, "1", "Cout, the number of output channels"),
               integer_key("groups", 1, 1, "1", "how many groups the channels form"),
               flag_key("bias", "adds the input 'bias'"),
               real_key("weight_scale", 0, "1", "of quantized weights: one, or one for each output channel"),
               integer_key("weight_zero", 1, -128, "0", "zero point of quantized weights"),
               real_key("out_scale", 1, "1", "of a quantized output"),
               integer_key("out_zero", 1, -128, "0", "zero point of a quantized output")}),
          .rules = {rules::rank_four, rules::image_not_empty, groups_divide_channels, output_pad_small,
                    rules::output_not_empty, scale_for_each_channel, quantized_sum_fits, multiplier_fits},
          .fills = {"exact", "impulse", "real"},
          .extra_fills = {"nonfinite", "subnormal"},
          .signature = signature_of,
          .valid_region = valid_region,
          .describe_inputs = describe_inputs,
      });
}

}  // namespace opcts
