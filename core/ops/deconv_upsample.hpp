#pragma once

#include "opcts/core/sliding.hpp"

namespace opcts {

struct DeconvUpsample {
  Size2 stride{1, 1};
  Border pad;
  /// Further zeros at the top (h) and on the right (w).
  Size2 inner_border;

  static DeconvUpsample from(const Case& test) {
    return {test.size2("stride"), test.border("pad"), test.size2("inner_border")};
  }
  TensorInfo output(const TensorInfo& input) const;
  /// Where input (0, 0) lands.
  Size2 origin() const { return {pad.top + inner_border.h, pad.left}; }
};

}  // namespace opcts
