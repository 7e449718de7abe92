#pragma once

#include "opcts/core/sliding.hpp"

namespace opcts {

struct Col2im {
  /// The output's height and width.
  Size2 size;
  Sliding sliding;

  static Col2im from(const Case& test) { return {test.size2("size"), Sliding::from(test)}; }
  /// The input's layout says how its rows are ordered, and is the output's.
  TensorInfo output(const TensorInfo& input) const;
};

}  // namespace opcts
