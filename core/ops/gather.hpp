#pragma once

#include "opcts/core/case.hpp"

namespace opcts {

struct Gather {
  /// In the order of the shape, whatever the layout.
  Index axis = 0;

  static Gather from(const Case& test) { return {test.integer("axis")}; }
  /// The input's shape, with the indices' in place of the axis.
  TensorInfo output(const TensorInfo& input, const TensorInfo& indices) const;
};

}  // namespace opcts
