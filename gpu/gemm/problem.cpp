#include "opcts/gpu/gemm/problem.hpp"

#include <algorithm>

namespace opcts::gpu::gemm {

Dims Problem::window_step(const Job& job, Index column_step) const {
  Dims step = job.outputs[0].info.shape;
  for (int i = 0; i < step.rank(); ++i) {
    if (window[i].axis) step[i] = window[i].unit * (window[i].axis == last ? column_step : 1);
  }
  return step;
}

Problem Problem::part(const Box& window_part) const {
  Box box = Box::whole(dst.shape);
  for (int i = 0; i < window_part.rank(); ++i) {
    const auto& [axis, unit, scale] = window[i];
    if (!axis) continue;
    box.begin[*axis] = window_part.begin[i] / unit * scale;
    box.end[*axis] = window_part.end[i] / unit * scale;
  }
  Box of_src = Box::whole(src.shape);
  Box of_weights = Box::whole(weights.shape);
  for (const Axis axis : {outer, inner, images}) {
    of_src.begin[axis] = box.begin[axis];
    of_src.end[axis] = box.end[axis];
    of_weights.begin[axis] = box.begin[axis == images ? last : axis];
    of_weights.end[axis] = box.end[axis == images ? last : axis];
  }
  Problem smaller = *this;
  smaller.src = src.part(of_src);
  smaller.weights = weights.part(of_weights);
  smaller.dst = dst.part(box);
  if (bias) smaller.bias = bias->part(box);
  smaller.multipliers = multipliers.part(box);
  smaller.y.origin += box.begin[height] * y.step;
  smaller.x.origin += box.begin[width] * x.step;
  return smaller;
}

Problem grouped_images(const Job& job) {
  const Index groups = job.test.integer("groups");
  const auto grouped = [&](const View& tensor) {
    const Dims shape = tensor.nchw().shape;
    const Dims strides = tensor.nchw().strides;
    const Index each = shape[1] / groups;
    return reshaped(tensor, {1, groups, shape[0], shape[2], shape[3], each},
                    {0, each * strides[1], strides[0], strides[2], strides[3], strides[1]});
  };
  Problem problem{.src = grouped(job.input()), .dst = grouped(job.output())};
  const auto by_channel = [&](const View& vector, Index stride) {
    return reshaped(vector, problem.dst.shape, {0, problem.columns() * stride, 0, 0, 0, stride});
  };
  if (job.inputs.size() > 2) problem.bias = by_channel(job.input(2), job.input(2).strides[0]);
  problem.multipliers = by_channel({}, job.inputs[1].info.quantization.scales.size() > 1 ? 1 : 0);
  const WindowAxis channels = groups > 1 ? WindowAxis{inner, problem.columns()} : WindowAxis{last};
  problem.window = {{images}, {height}, {width}};
  problem.window.insert(problem.window.begin() + (job.test.layout() == Layout::nchw ? 1 : 3), channels);
  return problem;
}

View reshaped(View view, const Dims& shape, const Dims& strides) {
  view.shape = shape;
  view.strides = strides;
  return view;
}

bool lies_in_vectors(const View& view, Axis axis, Index run) {
  const Index alignment = std::min<Index>(run, 16 / view.width());
  for (int other = 0; other < view.shape.rank(); ++other) {
    if (other != axis && view.shape[other] > 1 && view.strides[other] % alignment != 0) return false;
  }
  return view.strides[axis] == 1 && view.shape[axis] % run == 0 && view.offset % alignment == 0;
}

}  // namespace opcts::gpu::gemm
