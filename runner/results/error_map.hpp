#pragma once

#include <optional>
#include <string>
#include <vector>

#include "opcts/fixtures/verdict.hpp"

namespace opcts::runner {

/// Where a tensor's wrong elements lie, small enough to keep with every failure.
struct ErrorMap {
  /// The most cells along any axis. A longer axis has several elements to a cell.
  static constexpr Index max_cells = 48;
  static constexpr char wrong = 'x';

  std::string tensor;
  /// A tensor of rank 0 or 1 gets leading axes of 1.
  Dims shape;
  Box valid;
  Border padding;
  /// The coordinates that the cells cover: the shape, its memory padding, and what was written beyond them.
  Box frame;
  /// The last two axes, with the others laid on top of each other. A cell is `wrong` or '.'.
  std::vector<std::string> rows;
  /// One line of cells for each of the other axes.
  std::vector<std::string> outer_axes;
  /// Whether only the first few thousand wrong elements are marked.
  bool is_partial = false;

  Index elements_per_cell(int axis) const { return ceil_div(frame.extent(axis), max_cells); }
};

/// Of the first failure that is about single elements, if any is.
std::optional<ErrorMap> map_errors(const Case& test, const fixtures::Verdict& verdict);

}  // namespace opcts::runner
