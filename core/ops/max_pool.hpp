#pragma once

#include "opcts/core/pool_index.hpp"
#include "opcts/core/sliding.hpp"

namespace opcts {

struct MaxPool {
  Sliding sliding;
  bool ceil = false;
  IndexScope index = IndexScope::image;

  static MaxPool from(const Case& test) {
    return {Sliding::from(test), test.flag("ceil"), index_scope_of(test)};
  }
  /// The maxima; their indices are indices_for() this.
  TensorInfo output(const TensorInfo& input) const;
};

/// How many windows fit along an axis. Refuses one that holds only pad.
Index pooled_extent(const SlidingAxis& axis, Index extent, bool ceil);

namespace rules {
constexpr std::string_view windows_hold_input = "every window must hold an input element";
}

}  // namespace opcts
