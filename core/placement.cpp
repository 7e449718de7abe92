#include "opcts/core/placement.hpp"

#include <algorithm>
#include <cstring>

#include "opcts/core/errors.hpp"

namespace opcts {
namespace {

struct CopyAxis {
  Index extent = 1;
  Index from = 1;
  Index to = 1;
};

// Reads `count` runs and weaves them into one. With a fixed count, the compiler does so in vectors.
template <class T, Index count>
void interleave(const T* from, Index distance, Index length, T* to) {
  for (Index i = 0; i < length; ++i) {
    for (Index run = 0; run < count; ++run) to[i * count + run] = from[run * distance + i];
  }
}

template <class T>
void copy_plane(const CopyAxis inner, const CopyAxis outer, const T* from, T* to) {
  if (inner.from == 1 && inner.to == outer.extent && outer.to == 1) {
    if (outer.extent == 2) return interleave<T, 2>(from, outer.from, inner.extent, to);
    if (outer.extent == 4) return interleave<T, 4>(from, outer.from, inner.extent, to);
  }
  for (Index row = 0; row < outer.extent; ++row) {
    const T* source = from + row * outer.from;
    T* target = to + row * outer.to;
    if (inner.from == 1 && inner.to == 1) {
      std::memcpy(target, source, inner.extent * sizeof(T));
      continue;
    }
#pragma GCC unroll 4
    for (Index i = 0; i < inner.extent; ++i) target[i * inner.to] = source[i * inner.from];
  }
}

// `axes` has at least two, innermost first.
template <class T>
void copy_axes(std::span<const CopyAxis> axes, const std::byte* from, std::byte* to) {
  if (axes.size() == 2)
    return copy_plane(axes[0], axes[1], reinterpret_cast<const T*>(from), reinterpret_cast<T*>(to));
  const CopyAxis outer = axes.back();
  for (Index i = 0; i < outer.extent; ++i) {
    copy_axes<T>(axes.first(axes.size() - 1), from + i * outer.from * sizeof(T),
                 to + i * outer.to * sizeof(T));
  }
}

}  // namespace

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
  // Neighbouring axes that are contiguous with each other on both sides move as one, innermost first.
  std::array<CopyAxis, max_rank> axes{};
  int rank = 0;
  for (int axis = box.rank() - 1; axis >= 0; --axis) {
    const CopyAxis next{box.extent(axis), from_placement.strides[axis], to_placement.strides[axis]};
    if (next.extent == 1) continue;
    if (CopyAxis& inner = axes[std::max(rank - 1, 0)];
        rank > 0 && next.from == inner.from * inner.extent && next.to == inner.to * inner.extent) {
      inner.extent *= next.extent;
    } else {
      axes[rank++] = next;
    }
  }
  // A short loop runs faster around a long one than inside it.
  if (axes[0].extent < 8 && axes[1].extent > axes[0].extent) std::swap(axes[0], axes[1]);
  from += from_placement.at(box.begin) * width;
  to += to_placement.at(box.begin) * width;
  const std::span used(axes.data(), std::max(rank, 2));
  if (width == 1) copy_axes<std::uint8_t>(used, from, to);
  if (width == 2) copy_axes<std::uint16_t>(used, from, to);
  if (width == 4) copy_axes<std::uint32_t>(used, from, to);
  if (width == 8) copy_axes<std::uint64_t>(used, from, to);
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
