#pragma once

#include "opcts/core/sliding.hpp"

namespace opcts {

struct Im2col {
  Sliding sliding;
  /// Ends each row with 1.
  bool bias = false;

  static Im2col from(const Case& test) { return {Sliding::from(test), test.flag("bias")}; }
  /// [N, OH·OW, C·KH·KW + bias]. Its layout says how a row is ordered.
  TensorInfo output(const TensorInfo& input) const;
};

}  // namespace opcts
