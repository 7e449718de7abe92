#pragma once

#include <span>
#include <string>
#include <vector>

#include "opcts/core/dims.hpp"
#include "opcts/runner/execution/line_reader.hpp"

namespace opcts::runner {

/// In a worker, the names that the runner has sent, and that are not yet judged.
class Requests {
 public:
  /// Up to `most`, and waits only for the first. Empty once the runner has hung up.
  std::span<const std::string> next(std::size_t most);
  void drop(Index count) { names_.erase(names_.begin(), names_.begin() + count); }

 private:
  bool receive(bool waits);

  LineReader reader_;
  std::vector<std::string> names_;
};

}  // namespace opcts::runner
