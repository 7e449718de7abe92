#include "opcts/reference/ops/max_unpool.hpp"

#include <algorithm>

#include "opcts/core/operands.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/views.hpp"

namespace opcts::reference {
namespace {

// Calls `visit(source, target)` with the positions in memory of each input in `valid` and of where it goes.
template <class Visit>
void for_each_move(const Tensor& indices, const Box& valid, const TensorInfo& output, IndexScope scope,
                   Visit visit) {
  const TensorInfo& input = indices.info();
  const Index count = index_count(scope, output);
  const Dims strides = to_nchw(dense_strides(output.shape), output.layout);
  // What an index does not count comes from the input's own coordinates.
  const Index image_stride = scope == IndexScope::tensor ? 0 : strides[0];
  const Index channel_stride = scope == IndexScope::plane ? strides[1] : 0;
  const Index index_stride = scope == IndexScope::plane ? strides[3] : 1;
  const Box region = to_nchw(valid, input.layout);
  const bool all_valid = valid == Box::whole(input.shape);
  const std::span index = indices.as<std::uint32_t>();
  Index next = 0;
  for_each_element(input, [&](Index n, Index c, Index h, Index w) {
    const Index source = next++;
    if (!all_valid && !region.contains(Dims{n, c, h, w})) return;
    if (index[source] >= count) {
      refuse("every index must be in range: the one at {} is {}, and the output has {} places",
             to_string(unravel(source, input.shape)), index[source], count);
    }
    visit(source, n * image_stride + c * channel_stride + index[source] * index_stride);
  });
}

Tensor unpool(const Tensor& input, const Tensor& indices, const Box& valid, const MaxUnpool& params) {
  if (indices.shape() != input.shape() || indices.dtype() != DType::u32 ||
      indices.info().layout != input.info().layout) {
    refuse("'indices' must be {} in the input's layout, not {}", to_string(indices_for(input.info())),
           to_string(indices.info()));
  }
  Tensor output = zeros(params.output(input.info()));
  visit_width(input.dtype(), [&]<class T>(T) {
    const std::span from = input.as<T>();
    const std::span to = output.as<T>();
    for_each_move(indices, valid, output.info(), params.index,
                  [&](Index source, Index target) { to[target] = from[source]; });
  });
  return output;
}

std::vector<Expected> expect_unpooled(const Case& test, std::span<const Tensor> inputs) {
  const MaxUnpool params = MaxUnpool::from(test);
  const Box valid = valid_input_of(test);
  Expected expected{unpool(inputs[0], inputs[1], valid, params)};
  // A device may keep any of the values that share an index.
  for_each_move(inputs[1], valid, expected.value.info(), params.index, [&](Index source, Index target) {
    const Bits value = inputs[0].bits(source);
    if (value != expected.value.bits(target)) expected.alternatives.emplace_back(target, value);
  });
  std::ranges::sort(expected.alternatives);
  return only(std::move(expected));
}

}  // namespace

Tensor max_unpool(const Tensor& input, const Tensor& indices, const MaxUnpool& params) {
  return unpool(input, indices, Box::whole(input.shape()), params);
}

void add_max_unpool(Registry<Reference>& registry) { registry.add("max_unpool", expect_unpooled); }

}  // namespace opcts::reference
