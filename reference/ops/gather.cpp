#include "opcts/reference/ops/gather.hpp"

#include "opcts/core/axis_lists.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/take.hpp"

namespace opcts::reference {

Tensor gather(const Tensor& input, const Tensor& indices, const Gather& params) {
  const Dims shape = params.output(input.info(), indices.info()).shape;
  const int axis = axis_within(params.axis, input.shape().rank());
  const Index extent = input.shape()[axis];
  const auto source = [&](Index i) {
    const Index index =
        indices.dtype() == DType::s64 ? indices.as<Index>()[i] : indices.as<std::int32_t>()[i];
    if (index < -extent || index >= extent)
      refuse("the index {} at element {} is out of range for an axis of {}", index, i, extent);
    return index < 0 ? index + extent : index;
  };
  return reshaped(take(input, axis, indices.size(), source), shape);
}

void add_gather(Registry<Reference>& registry) {
  registry.add("gather", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(gather(inputs[0], inputs[1], Gather::from(test)));
  });
}

}  // namespace opcts::reference
