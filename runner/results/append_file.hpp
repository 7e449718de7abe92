#pragma once

#include <filesystem>
#include <string_view>

#include "opcts/runner/descriptor.hpp"
#include "opcts/runner/stopwatch.hpp"

namespace opcts::runner {

/// A file that only grows, unbuffered, so that what was appended outlives a killed process.
class AppendFile {
 public:
  /// Makes the file if it is missing. Refuses one that another run is appending to.
  explicit AppendFile(std::filesystem::path path);

  /// Writes all of `text`, or none of it and refuses.
  void append(std::string_view text);
  /// Cuts off what a killed process left of its last line.
  void truncate(std::size_t size);
  /// Waits until the disk has it all.
  void sync();

 private:
  [[noreturn]] void refuse_write(int cause) const;

  std::filesystem::path path_;
  Descriptor file_;
  Stopwatch since_sync_;
};

}  // namespace opcts::runner
