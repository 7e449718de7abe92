#include "opcts/gpu/weighted_sum.hpp"

namespace opcts::gpu {

std::vector<Tensor> requantization_tables(const Job& job) {
  if (!is_quantized(job.outputs[0].info.dtype)) return {};
  const double input_scale = job.inputs[0].info.quantization.scale();
  const double output_scale = job.outputs[0].info.quantization.scale();
  std::vector<double> multipliers;
  for (const double weight_scale : job.inputs[1].info.quantization.scales) {
    multipliers.push_back(input_scale * weight_scale / output_scale);
  }
  return {Tensor({{std::ssize(multipliers)}, DType::f32}, multipliers)};
}

View absent_bias(const Job& job) {
  const View weights = job.input(1);
  return {weights.buffer, is_float(weights.dtype) ? weights.dtype : DType::s32, Layout::nchw, {0}, {0}};
}

Portable weighted_sum(const Job& job, const std::string& kernel, const Box& box, const SumViews& views) {
  Portable launch(job, kernel, box);
  launch.in("src", views.src).in("weights", views.weights).in("bias", views.bias).out("dst", views.dst);
  if (!is_quantized(job.test.dtype())) return launch;

  const auto zero = [](const TensorSpec& spec) { return Index{spec.info.quantization.zero}; };
  launch.index("src_zero", zero(job.inputs[0])).index("weights_zero", zero(job.inputs[1]));
  if (!is_quantized(job.outputs[0].info.dtype)) return launch;

  View multipliers = job.table();
  if (multipliers.shape[0] == 1) multipliers.strides[0] = 0;
  return launch.define("DST_LOWEST", traits(views.dst.dtype).is_signed ? -128 : 0)
      .in("multipliers", multipliers)
      .index("dst_zero", zero(job.outputs[0]));
}

Portable weighted_sum(const Job& job, const std::string& kernel, const Box& part, const View& src) {
  const View bias = job.inputs.size() > 2 ? job.input(2) : absent_bias(job);
  return weighted_sum(job, kernel, part, SumViews{src, job.input(1), bias, job.output()});
}

}  // namespace opcts::gpu
