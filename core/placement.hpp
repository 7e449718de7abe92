#pragma once

#include <cstddef>
#include <span>

#include "opcts/core/tensor.hpp"

namespace opcts {

/// Where a tensor's elements lie in an allocation. Everything counts elements, in the layout's own order.
struct Placement {
  Dims strides;
  /// Of the first element.
  Index offset = 0;
  /// Of the whole allocation.
  Index size = 0;
  /// Unused elements around the last two axes, which a variant may ask to read and overwrite.
  Border padding;

  /// Rank 1 takes only the left and right of `padding`, and rank 0 none.
  static Placement padded(const Dims& shape, const Border& padding = {});

  /// The view of `shape` that starts at `first` and takes every `step`-th element of this placement.
  /// It has no padding of its own: its neighbours belong to the parent.
  Placement view(const Dims& first, const Dims& step) const;

  Index at(const Dims& coordinates) const { return offset + dot(coordinates, strides); }
  bool is_dense(const Dims& shape) const { return strides == dense_strides(shape); }

  /// Refuses strides that overlap or run against the layout's order, or that reach outside the allocation.
  void validate(const Dims& shape) const;

  bool operator==(const Placement&) const = default;
};

/// `box` grown by `border` on its last two axes.
Box grown(const Box& box, const Border& border);

/// Copies the elements of `box` between two placements of one tensor.
void copy_box(const Box& box, int width, const std::byte* from, const Placement& from_placement,
              std::byte* to, const Placement& to_placement);

/// Writes `box` of `tensor` into an allocation.
void scatter(const Tensor& tensor, const Box& box, const Placement& placement,
             std::span<std::byte> allocation);

/// Reads a whole tensor out of an allocation.
Tensor gather(const TensorInfo& info, const Placement& placement, std::span<const std::byte> allocation);

}  // namespace opcts
