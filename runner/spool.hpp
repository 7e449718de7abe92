#pragma once

#include <string>
#include <string_view>

#include "opcts/runner/descriptor.hpp"

namespace opcts::runner {

/// Text that is put aside to be read back later. The first few megabytes stay in memory, and the rest goes to
/// a nameless temporary file.
class Spool {
 public:
  struct Piece {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  explicit Spool(std::size_t memory_bytes = std::size_t{8} << 20) : memory_bytes_(memory_bytes) {}

  Piece add(std::string_view text);
  std::string read(const Piece& piece) const;

 private:
  std::size_t memory_bytes_;
  std::string head_;
  Descriptor file_;
  std::size_t size_ = 0;
};

}  // namespace opcts::runner
