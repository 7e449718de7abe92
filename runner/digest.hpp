#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "opcts/core/dims.hpp"

namespace opcts::runner {

/// The same on every machine. It stands in for a name wherever a million names would take too much memory.
std::uint64_t digest_of(std::string_view text);

std::uint64_t digest_of_file(const std::string& path);

/// Tells one set of names from another, in whatever order they were added.
struct NameSet {
  Index count = 0;
  std::uint64_t digest = 0;

  void add(std::string_view name) {
    ++count;
    digest += digest_of(name);
  }
  bool operator==(const NameSet&) const = default;
};

}  // namespace opcts::runner
