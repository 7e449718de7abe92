#pragma once

#include <optional>
#include <string>
#include <vector>

namespace opcts::runner {

/// Cuts what comes through a pipe into lines, without waiting for the rest of one.
class LineReader {
 public:
  /// The lines that one read completes, or nothing at the end of the input.
  std::optional<std::vector<std::string>> receive(int descriptor);

 private:
  std::string partial_;
};

}  // namespace opcts::runner
