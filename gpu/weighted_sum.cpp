#include "opcts/gpu/weighted_sum.hpp"

namespace opcts::gpu {

std::vector<Tensor> requantization_tables(const Job& job) {
  if (!is_quantized(job.test.dtype())) return {};
  const double input_scale = job.inputs[0].info.quantization.scale();
  const double output_scale = job.outputs[0].info.quantization.scale();
  std::vector<double> multipliers;
  for (const double weight_scale : job.inputs[1].info.quantization.scales) {
    multipliers.push_back(input_scale * weight_scale / output_scale);
  }
  return {Tensor({{std::ssize(multipliers)}, DType::f32}, multipliers)};
}

Portable weighted_sum(const Job& job, const std::string& kernel, const Box& part, const View& src) {
  const bool quantized = is_quantized(job.test.dtype());
  const bool has_bias = job.inputs.size() > 2;
  // With no bias the weights' buffer stands in, unread, so that one program serves both.
  const View no_bias{job.input(1).buffer, quantized ? DType::s32 : src.dtype, Layout::nchw, {0}, {0}};
  Portable launch(job, kernel, part);
  launch.in("src", src).in("weights", job.input(1)).in("bias", has_bias ? job.input(2) : no_bias);
  launch.out("dst", job.output());
  if (!quantized) return launch;

  View multipliers = job.table();
  if (multipliers.shape[0] == 1) multipliers.strides[0] = 0;
  const auto zero = [](const TensorSpec& spec) { return Index{spec.info.quantization.zero}; };
  return launch.define("DST_LOWEST", traits(src.dtype).is_signed ? -128 : 0)
      .in("multipliers", multipliers)
      .index("src_zero", zero(job.inputs[0]))
      .index("weights_zero", zero(job.inputs[1]))
      .index("dst_zero", zero(job.outputs[0]));
}

}  // namespace opcts::gpu
