#pragma once

#include <span>

#include "opcts/core/box.hpp"

namespace opcts {

/// The most elements that one result is reduced from.
constexpr Index max_row_length = (Index{1} << 31) - 1;

/// A tensor cut into rows: the elements of a row differ only on the folded axes.
class Folding {
 public:
  /// Refuses an axis that the shape lacks, one that is given twice, and rows past the limit.
  Folding(const Dims& shape, std::span<const Index> axes);
  /// Folds `first` and every later axis.
  static Folding from_axis(const Dims& shape, int first);
  static Folding all_but(const Dims& shape, int kept_axis);

  bool folds(int axis) const { return folds_[axis]; }
  /// The shape with 1 on the folded axes, which has one element for each row.
  Dims rows() const { return with_ones(true); }
  /// The shape with 1 on the other axes.
  Dims row() const { return with_ones(false); }
  Index row_length() const { return row().product(); }

  /// Drops the folded axes.
  Dims squeezed(const Dims& values) const;
  /// Puts them back, as `filler`.
  Dims unsqueezed(const Dims& values, Index filler) const;
  /// The rows that `box` touches, in the coordinates of rows().
  Box rows_of(const Box& box) const;
  bool holds_whole_rows(const Box& box) const;

 private:
  Dims with_ones(bool on_folded) const;

  Dims shape_;
  std::array<bool, max_rank> folds_{};
};

namespace rules {
constexpr std::string_view axes_distinct = "no axis may be given twice";
constexpr std::string_view row_fits = "a result may depend on at most 2^31-1 elements";
constexpr std::string_view row_not_empty = "the reduced axes must hold an element";
}  // namespace rules

}  // namespace opcts
