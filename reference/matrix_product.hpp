#pragma once

#include "opcts/core/dims.hpp"

namespace opcts::reference {

/// A row-major matrix inside an array, or the transpose of one.
struct MatrixView {
  const double* data;
  /// The distance between the rows as they are stored.
  Index stride;
  bool transposed = false;
};

/// Writes the dense, row-major product of `left` (rows × depth) and `right` (depth × columns).
void multiply(const MatrixView& left, const MatrixView& right, Index rows, Index depth, Index columns,
              double* product);

}  // namespace opcts::reference
