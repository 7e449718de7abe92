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

}  // namespace opcts
