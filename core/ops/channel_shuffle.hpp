#pragma once

#include "opcts/core/case.hpp"

namespace opcts {

struct ChannelShuffle {
  Index groups = 1;

  static ChannelShuffle from(const Case& test) { return {test.integer("groups")}; }
  TensorInfo output(const TensorInfo& input) const;
};

}  // namespace opcts
