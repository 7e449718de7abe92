#include "opcts/core/placement.hpp"

#include <algorithm>
#include <cstring>

#include "opcts/core/errors.hpp"

namespace opcts {

Box grown(const Box& box, const Border& border) {
  Box larger = box;
  if (const int columns = box.rank() - 1; columns >= 0) {
    larger.begin[columns] -= border.left;
    larger.end[columns] = checked_add(box.end[columns], border.right);
  }
  if (const int rows = box.rank() - 2; rows >= 0) {
    larger.begin[rows] -= border.top;
    larger.end[rows] = checked_add(box.end[rows], border.bottom);
  }
  return larger;
}

Placement Placement::padded(const Dims& shape, const Border& padding) {
  const Box allocation = grown(Box::whole(shape), padding);
  const Dims strides = dense_strides(allocation.extents());
  return {strides, -dot(allocation.begin, strides), allocation.volume(), padding};
}

Placement Placement::view(const Dims& first, const Dims& step) const {
  Placement part{strides, at(first), size, {}};
  for (int axis = 0; axis < strides.rank(); ++axis)
    part.strides[axis] = checked_mul(strides[axis], step[axis]);
  return part;
}

void Placement::validate(const Dims& shape) const {
  if (strides.rank() != shape.rank())
    refuse("strides {} do not fit shape {}", to_string(strides), to_string(shape));
  if (size > max_elements) refuse("an allocation of {} is past the limit of {} elements", size, max_elements);
  if (shape.product() == 0) return;
  const Box used = grown(Box::whole(shape), padding);
  Index reach = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    if (strides[axis] < (used.extent(axis) > 1 ? reach : 0)) {
      refuse("strides {} overlap in shape {}", to_string(strides), to_string(shape));
    }
    reach = checked_add(reach, checked_mul(used.extent(axis) - 1, strides[axis]));
  }
  if (!padding.covers({}) || at(used.begin) < 0 || checked_add(at(used.begin), reach) > size) {
    refuse("shape {} with strides {}, offset {} and padding {} does not fit in {} elements", to_string(shape),
           to_string(strides), offset, to_string(padding), size);
  }
}

void copy_box(const Box& box, int width, const std::byte* from, const Placement& from_placement,
              std::byte* to, const Placement& to_placement) {
  if (box.empty()) return;
  // The trailing axes that are contiguous on both sides move as one run.
  int outer_axes = box.rank();
  Index run = 1;
  while (outer_axes > 0 && from_placement.strides[outer_axes - 1] == run &&
         to_placement.strides[outer_axes - 1] == run) {
    run *= box.extent(--outer_axes);
  }
  Dims at = box.begin;
  do {
    const Index source = from_placement.at(at);
    const Index target = to_placement.at(at);
    if (run == 1) {
      store_bits(to, width, target, load_bits(from, width, source));
    } else {
      std::memcpy(to + target * width, from + source * width, run * width);
    }
  } while (advance(at, box, outer_axes));
}

void scatter(const Tensor& tensor, const Box& box, const Placement& placement,
             std::span<std::byte> allocation) {
  copy_box(box, element_size(tensor.dtype()), tensor.bytes().data(), Placement::padded(tensor.shape()),
           allocation.data(), placement);
}

Tensor gather(const TensorInfo& info, const Placement& placement, std::span<const std::byte> allocation) {
  Tensor tensor(info);
  copy_box(Box::whole(info.shape), element_size(info.dtype), allocation.data(), placement,
           tensor.bytes().data(), Placement::padded(info.shape));
  return tensor;
}

}  // namespace opcts
