#pragma once

#include <optional>

#include "opcts/core/pool_index.hpp"
#include "opcts/core/sliding.hpp"

namespace opcts {

struct MaxUnpool {
  /// Of the pooling that is undone; its dilation is 1.
  Sliding sliding;
  /// The output's height and width; by default, what the windows cover.
  std::optional<Size2> size;
  IndexScope index = IndexScope::image;

  static MaxUnpool from(const Case& test);
  TensorInfo output(const TensorInfo& input) const;
};

}  // namespace opcts
