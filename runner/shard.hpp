#pragma once

#include "opcts/core/dims.hpp"
#include "opcts/runner/cli/arguments.hpp"

namespace opcts::runner {

/// One of `count` parts of a selection. Cases are dealt out in turn, so sizes differ by at most one and
/// every part gets its share of each operator.
struct Shard {
  /// From 1.
  int index = 1;
  int count = 1;

  /// --shard.
  void declare(Arguments& arguments);
  /// `ordinal` counts the selection's cases from 0.
  bool holds(Index ordinal) const { return ordinal % count == index - 1; }
  bool operator==(const Shard&) const = default;
};

/// "2/4".
std::string to_string(const Shard& shard);

}  // namespace opcts::runner
