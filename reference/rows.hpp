#pragma once

#include <vector>

#include "opcts/core/folding.hpp"

namespace opcts::reference {

/// The rows of a dense tensor.
class Rows {
 public:
  Rows(const Dims& shape, const Folding& folding) : rows_(folding.rows()), strides_(dense_strides(shape)) {
    if (rows_.product() == 0) return;
    offsets_.reserve(folding.row_length());
    for_each_point(Box::whole(folding.row()), [&](const Dims& at) { offsets_.push_back(dot(at, strides_)); });
  }

  /// How far each element of a row lies from the first, in row-major order.
  const std::vector<Index>& offsets() const { return offsets_; }
  Index length() const { return std::ssize(offsets_); }

  /// Calls `visit(row, its first element)`.
  template <class Visit>
  void for_each(Visit visit) const {
    Index row = 0;
    for_each_point(Box::whole(rows_), [&](const Dims& at) { visit(row++, dot(at, strides_)); });
  }

 private:
  Dims rows_;
  Dims strides_;
  std::vector<Index> offsets_;
};

}  // namespace opcts::reference
