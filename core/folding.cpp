#include "opcts/core/folding.hpp"

#include <numeric>

#include "opcts/core/elementwise.hpp"

namespace opcts {

Folding::Folding(const Dims& shape, std::span<const Index> axes) : shape_(shape) {
  for (const Index given : axes) {
    const int axis = axis_within(given, shape.rank());
    require(!folds_[axis], rules::axes_distinct, "axis {} is", axis);
    folds_[axis] = true;
  }
  require(row_length() <= max_row_length, rules::row_fits, "it depends on {}", row_length());
}

Folding Folding::from_axis(const Dims& shape, int first) {
  Integers axes(shape.rank() - first);
  std::iota(axes.begin(), axes.end(), first);
  return {shape, axes};
}

Folding Folding::all_but(const Dims& shape, int kept_axis) {
  Integers axes(shape.rank());
  std::iota(axes.begin(), axes.end(), 0);
  std::erase(axes, kept_axis);
  return {shape, axes};
}

Dims Folding::with_ones(bool on_folded) const {
  Dims extents = shape_;
  for (int axis = 0; axis < shape_.rank(); ++axis) {
    if (folds_[axis] == on_folded) extents[axis] = 1;
  }
  return extents;
}

Dims Folding::squeezed(const Dims& values) const {
  std::array<Index, max_rank> kept{};
  int rank = 0;
  for (int axis = 0; axis < shape_.rank(); ++axis) {
    if (!folds_[axis]) kept[rank++] = values[axis];
  }
  return Dims(std::span(kept).first(rank));
}

Dims Folding::unsqueezed(const Dims& values, Index filler) const {
  Dims all = Dims::filled(shape_.rank(), filler);
  for (int axis = 0, next = 0; axis < shape_.rank(); ++axis) {
    if (!folds_[axis]) all[axis] = values[next++];
  }
  return all;
}

Box Folding::rows_of(const Box& box) const {
  return {unsqueezed(squeezed(box.begin), 0), unsqueezed(squeezed(box.end), 1)};
}

bool Folding::holds_whole_rows(const Box& box) const {
  for (int axis = 0; axis < shape_.rank(); ++axis) {
    if (folds_[axis] && box.extent(axis) != shape_[axis]) return false;
  }
  return true;
}

}  // namespace opcts
