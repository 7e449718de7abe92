#include "opcts/reference/ops/rearrange.hpp"

#include <algorithm>

#include "opcts/core/axis_lists.hpp"
#include "opcts/core/placement.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/take.hpp"

namespace opcts::reference {

Tensor slice(const Tensor& input, const Slice& params) {
  params.output(input.info());
  std::optional<Tensor> cut;
  for (int axis = 0; axis < input.shape().rank(); ++axis) {
    if (params.size[axis] == input.shape()[axis] && params.step[axis] == 1) continue;
    cut = take(cut ? *cut : input, axis, params.size[axis],
               [&](Index i) { return params.start[axis] + i * params.step[axis]; });
  }
  return cut ? *std::move(cut) : Tensor(input);
}

Tensor transpose(const Tensor& input, const Transpose& params) {
  const TensorInfo info = params.output(input.info());
  return opcts::gather(info, {params.permuted(dense_strides(input.shape()))}, input.bytes());
}

Tensor reshape(const Tensor& input, const Reshape& params) {
  return reshaped(input, params.output(input.info()).shape);
}

Tensor concat(std::span<const Tensor> inputs, const Concat& params) {
  std::vector<TensorInfo> infos(inputs.size());
  std::ranges::transform(inputs, infos.begin(), &Tensor::info);
  Tensor output(params.output(infos));
  const int axis = axis_within(params.axis, output.shape().rank());
  Placement place = Placement::padded(output.shape());
  for (const Tensor& input : inputs) {
    scatter(input, Box::whole(input.shape()), place, output.bytes());
    place.offset += input.shape()[axis] * place.strides[axis];
  }
  return output;
}

std::vector<Tensor> split(const Tensor& input, const Split& params) {
  const int axis = axis_within(params.axis, input.shape().rank());
  std::vector<Tensor> parts;
  Index first = 0;
  for (const TensorInfo& part : params.outputs(input.info())) {
    parts.push_back(take(input, axis, part.shape[axis], [&](Index i) { return first + i; }));
    first += part.shape[axis];
  }
  return parts;
}

void add_rearrange(Registry<Reference>& registry) {
  registry.add("slice", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(slice(inputs[0], Slice::from(test)));
  });
  registry.add("transpose", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(transpose(inputs[0], Transpose::from(test)));
  });
  registry.add("reshape", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(reshape(inputs[0], Reshape::from(test)));
  });
  registry.add("concat", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(concat(inputs, Concat::from(test)));
  });
  registry.add("split", [](const Case& test, std::span<const Tensor> inputs) {
    std::vector<Expected> outputs;
    for (Tensor& part : split(inputs[0], Split::from(test))) outputs.push_back({std::move(part)});
    return outputs;
  });
}

}  // namespace opcts::reference
