#include "opcts/reference/views.hpp"

#include <numeric>

#include "opcts/core/placement.hpp"

namespace opcts::reference {

std::pair<Dims, Dims> factored_axes(const TensorInfo& info, Factors factors) {
  const Dims whole_strides = to_nchw(dense_strides(info.shape), info.layout);
  std::vector<Index> shape;
  std::vector<Index> strides;
  int axis = 0;
  for (const std::initializer_list<Index>& parts : factors) {
    for (const Index part_stride : dense_strides(Dims(parts)))
      strides.push_back(part_stride * whole_strides[axis]);
    shape.insert(shape.end(), parts.begin(), parts.end());
    ++axis;
  }
  return {Dims(shape), Dims(strides)};
}

void copy_strided(const Dims& shape, int width, const void* from, const Dims& from_strides, void* to,
                  const Dims& to_strides) {
  std::vector<int> order(shape.rank());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](int axis) { return to_strides[axis]; });
  const auto sorted = [&](const Dims& dims) {
    Dims result = dims;
    for (int axis = 0; axis < dims.rank(); ++axis) result[axis] = dims[order[axis]];
    return result;
  };
  copy_box(Box::whole(sorted(shape)), width, static_cast<const std::byte*>(from), {sorted(from_strides)},
           static_cast<std::byte*>(to), {sorted(to_strides)});
}

}  // namespace opcts::reference
