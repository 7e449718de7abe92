#include "../guarded.hpp"
#include "tensors.hpp"

namespace {

using Tag = dnnl::memory::format_tag;

/// oneDNN has no output_pad: it shortens the pad at the end, which may become negative.
Dims end_pads(const opcts_case* test) {
  Dims pads = pair_of(test, "pad", 2);
  for (int axis = 0; axis < 2; ++axis) pads[axis] -= opcts_integer(test, "output_pad", axis);
  return pads;
}

const char* covers(const opcts_case* test, opcts_plan* plan) {
  // The CPU's bf16 instructions flush, whatever its control register says.
  plan->flushes_subnormals = opcts_is(test, "dtype", "bf16");
  if (test->inputs[1].dl.shape[0] == 0) return "a sum needs an input channel";
  for (int axis = 0; axis < 2; ++axis) {
    if (end_pads(test)[axis] + opcts_integer(test, "stride", axis) <= 0)
      return "output_pad must be less than the stride plus the pad";
  }
  if (opcts_is(test, "dtype", "f16")) return "no such data type";
  if (opcts_is(test, "dtype", "qu8") || test->inputs[1].zero_point != 0)
    return "quantized weights must be signed, with no zero point";
  return nullptr;
}

/// The suite's [Cin, Cout / G, KH, KW] as oneDNN's [G, Cout / G, Cin / G, KH, KW].
Description describe_weights(const opcts_case* test) {
  const opcts_tensor& weights = test->inputs[1];
  const Dims shape = as_nchw(test, weights.dl.shape);
  const Dims strides = as_nchw(test, weights.dl.strides);
  const int64_t groups = opcts_integer(test, "groups", 0);
  if (groups == 1)
    return {{shape[1], shape[0], shape[2], shape[3]},
            type_of(weights).value(),
            Dims{strides[1], strides[0], strides[2], strides[3]}};
  const int64_t inputs = shape[0] / groups;
  return {{groups, shape[1], inputs, shape[2], shape[3]},
          type_of(weights).value(),
          Dims{inputs * strides[0], strides[1], strides[0], strides[2], strides[3]}};
}

dnnl::primitive_attr quantization_of(const opcts_case* test) {
  dnnl::primitive_attr attributes;
  const opcts_tensor& input = test->inputs[0];
  const opcts_tensor& weights = test->inputs[1];
  const opcts_tensor& output = test->outputs[0];
  if (input.scale_count == 0) return attributes;
  std::vector<float> scales(weights.scales, weights.scales + weights.scale_count);
  for (float& scale : scales) scale = input.scales[0] * scale / output.scales[0];
  attributes.set_output_scales(scales.size() == 1 ? 0 : 1 << 1, scales);
  if (input.zero_point != 0)
    attributes.set_zero_points(DNNL_ARG_SRC, 0, {static_cast<int32_t>(input.zero_point)});
  if (output.zero_point != 0)
    attributes.set_zero_points(DNNL_ARG_DST, 0, {static_cast<int32_t>(output.zero_point)});
  return attributes;
}

Description any_format(const Description& own) { return {own.dims(), own.data_type(), Tag::any}; }

template <Format format>
const char* run(const opcts_case* test) {
  return guarded([&] {
    const Description source = describe(test, test->inputs[0]);
    const Description target = describe(test, test->outputs[0]);
    const Description filter = describe_weights(test);
    const bool has_bias = test->input_count == 3;
    const Description bias =
        has_bias ? Description({target.dims()[1]}, type_of(test->inputs[2]).value(), Tag::a) : Description();
    const auto offered = [](const Description& own) {
      return format == Format::plain ? own : any_format(own);
    };
    const dnnl::deconvolution_forward::primitive_desc deconvolution(
        {dnnl::prop_kind::forward_inference, dnnl::algorithm::deconvolution_direct, offered(source),
         any_format(filter), bias, offered(target), pair_of(test, "stride"), pair_of(test, "dilation", 0, -1),
         pair_of(test, "pad"), end_pads(test)},
        quantization_of(test), engine());
    const Operand input(source, test->inputs[0].dl.data, deconvolution.src_desc());
    const Operand weights(filter, test->inputs[1].dl.data, deconvolution.weights_desc());
    Operand output(target, test->outputs[0].dl.data, deconvolution.dst_desc());
    std::unordered_map<int, dnnl::memory> arguments{{DNNL_ARG_SRC, input.memory()},
                                                    {DNNL_ARG_WEIGHTS, weights.memory()},
                                                    {DNNL_ARG_DST, output.memory()}};
    if (has_bias) arguments[DNNL_ARG_BIAS] = dnnl::memory(bias, engine(), test->inputs[2].dl.data);
    execute(dnnl::deconvolution_forward(deconvolution), arguments);
    output.copy_back();
  });
}

}  // namespace

std::vector<opcts_kernel> deconv_kernels() {
  return {{"deconv", "plain", covers, lacks, run<Format::plain>},
          {"deconv", "blocked", covers, lacks, run<Format::blocked>}};
}
