#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "opcts/core/dims.hpp"

namespace opcts::datasets {

/// The same with any compiler and on any CPU, unlike std::hash.
std::uint64_t stable_hash(std::string_view text);

/// A Philox stream: the same numbers with any compiler and on any CPU.
class Random {
 public:
  /// Streams with different labels are independent.
  Random(std::uint64_t seed, std::string_view label);

  std::uint64_t bits() {
    if (used_ == block_.size()) refill();
    return block_[used_++];
  }
  /// In [0, count).
  Index below(Index count) { return static_cast<Index>(bits() % static_cast<std::uint64_t>(count)); }
  bool one_in(Index count) { return below(count) == 0; }

  template <class Range>
  const auto& pick(const Range& choices) {
    return choices[below(std::ssize(choices))];
  }

 private:
  void refill();

  std::array<std::uint64_t, 2> key_;
  std::uint64_t counter_ = 0;
  std::array<std::uint64_t, 4> block_{};
  std::size_t used_ = 4;
};

}  // namespace opcts::datasets
