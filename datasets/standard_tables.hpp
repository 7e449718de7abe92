#pragma once

#include "opcts/datasets/table.hpp"

namespace opcts::datasets {

/// What an operator says about its cases, from which the usual tables follow.
struct Outline {
  /// Its parameters, and the variables that its shape is made from.
  std::vector<Axis> axes;
  /// The values of three further axes, which take precedence. These suit variables n, c, h and w.
  /// Tensors with no element.
  std::string empty = "n=0 c=0";
  /// One extent past 65,535, or past 2,048 in f16, where launch limits and narrow indices show. With a
  /// `grid`, that is more than 256 groups in that dimension.
  std::string thin =
      "n=65537:c=1:h=1:w=1 n=1:c=65539:h=1:w=1 n=1:c=1:h=65543:w=1 n=1:c=1:h=1:w=65551 n=263:c=257:h=1:w=1 "
      "dtype=f16:scale=1:zero=0:n=1:c=1:h=2053:w=2 dtype=f16:scale=1:zero=0:n=1:c=1:h=2:w=2063 "
      "dtype=f16:scale=1:zero=0:n=1:c=1:h=4133:w=1 dtype=f16:scale=1:zero=0:n=1:c=1:h=1:w=8219 "
      "grid=x:n=1:c=3:h=151:w=149 grid=y:n=1:c=3:h=151:w=149 grid=z:n=1:c=3:h=151:w=149";
  /// Layers of published networks. They set every parameter that is not at its default.
  std::string layers;
  /// Tensors past 2^31 and 2^32 elements, likewise.
  std::string large;
};

/// The table of all pairs, then those of empty and thin tensors, of layers, of wide tensors in host memory,
/// of driver settings that cost a program each, and of the large level.
std::vector<Table> standard_tables(const Outline& outline);

/// Adds to the table of pairs, and to each variant's own, a smaller one of dense tensors in host memory.
std::vector<Table> with_fenced_twins(std::vector<Table> tables);

/// A table beside those, for shapes that need more work than the usual limit or that one variant calls for.
Table side_table(std::string name, Index quick_rows, Work limit, std::vector<Axis> axes);

/// A side table for one tuned variant, whose tensors are mostly dense and span several of its tiles.
Table tuned_table(const std::string& variant, Index quick_rows, std::vector<Axis> axes);

}  // namespace opcts::datasets
