// conv and deconv.
#include <string>

#include "../guarded.hpp"
#include "tensors.hpp"

namespace {

using Tag = dnnl::memory::format_tag;

bool is_deconv(const opcts_case* test) { return test->op == std::string("deconv"); }

/// oneDNN has no output_pad: it shortens the pad at the end, which may become negative.
Dims end_pads(const opcts_case* test) {
  Dims pads = pair_of(test, "pad", 2);
  for (int axis = 0; axis < 2 && is_deconv(test); ++axis)
    pads[axis] -= opcts_integer(test, "output_pad", axis);
  return pads;
}

const char* covers(const opcts_case* test, opcts_plan* plan) {
  if (as_nchw(test, test->inputs[0].dl.shape)[1] == 0) return "a sum needs an input channel";
  for (int axis = 0; axis < 2; ++axis) {
    if (end_pads(test)[axis] + opcts_integer(test, "stride", axis) <= 0)
      return "output_pad must be less than the stride plus the pad";
  }
  return covers_sums(test, plan);
}

/// The suite's [Cout, Cin / G, KH, KW], or deconv's [Cin, Cout / G, KH, KW], as
/// oneDNN's [G, Cout / G, Cin / G, KH, KW].
Description describe_weights(const opcts_case* test) {
  const opcts_tensor& weights = test->inputs[1];
  Dims shape = as_nchw(test, weights.dl.shape);
  Dims strides = as_nchw(test, weights.dl.strides);
  const int64_t groups = opcts_integer(test, "groups", 0);
  shape[0] /= groups;
  const int64_t group_stride = shape[0] * strides[0];
  if (is_deconv(test)) {
    std::swap(shape[0], shape[1]);
    std::swap(strides[0], strides[1]);
  }
  if (groups > 1) {
    shape.insert(shape.begin(), groups);
    strides.insert(strides.begin(), group_stride);
  }
  return {shape, type_of(weights).value(), strides};
}

Description any_format(const Description& own) { return {own.dims(), own.data_type(), Tag::any}; }

template <class Primitive, dnnl::algorithm algorithm, Format format>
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
    const typename Primitive::primitive_desc chosen(
        {dnnl::prop_kind::forward_inference, algorithm, offered(source), any_format(filter), bias,
         offered(target), pair_of(test, "stride"), pair_of(test, "dilation", 0, -1), pair_of(test, "pad"),
         end_pads(test)},
        quantization_of(test), engine());
    const Operand input(source, test->inputs[0].dl.data, chosen.src_desc());
    const Operand weights(filter, test->inputs[1].dl.data, chosen.weights_desc());
    Operand output(target, test->outputs[0].dl.data, chosen.dst_desc());
    std::unordered_map<int, dnnl::memory> arguments{{DNNL_ARG_SRC, input.memory()},
                                                    {DNNL_ARG_WEIGHTS, weights.memory()},
                                                    {DNNL_ARG_DST, output.memory()}};
    if (has_bias) arguments[DNNL_ARG_BIAS] = dnnl::memory(bias, engine(), test->inputs[2].dl.data);
    execute(Primitive(chosen), arguments);
    output.copy_back();
  });
}

template <Format format>
constexpr auto conv = run<dnnl::convolution_forward, dnnl::algorithm::convolution_direct, format>;
template <Format format>
constexpr auto deconv = run<dnnl::deconvolution_forward, dnnl::algorithm::deconvolution_direct, format>;

}  // namespace

std::vector<opcts_kernel> convolution_kernels() {
  return {{"conv", "plain", covers, lacks, conv<Format::plain>},
          {"conv", "blocked", covers, lacks, conv<Format::blocked>},
          {"deconv", "plain", covers, lacks, deconv<Format::plain>},
          {"deconv", "blocked", covers, lacks, deconv<Format::blocked>}};
}
