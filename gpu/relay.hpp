#pragma once

#include <optional>
#include <span>
#include <vector>

#include "opcts/core/dims.hpp"

namespace opcts::gpu {

/// Shares out a block of memory that both the device and the host can reach, and that small transfers pass
/// through. A driver may wait for the device at each transfer to plain host memory, however small.
class Relay {
 public:
  static constexpr Index capacity = 8 << 20;

  /// A place in the block or nothing if the transfer must go directly.
  std::optional<Index> reserve(Index bytes);
  /// The same, for bytes that deliver() will copy to `destination`.
  std::optional<Index> reserve_for(std::span<std::byte> destination);

  Index used_bytes() const { return used_; }
  /// Once the device has finished. Empties the places, so that a lost read cannot bring an earlier result.
  void deliver(std::byte* block) const;

 private:
  struct Delivery {
    Index place;
    std::span<std::byte> destination;
  };

  std::vector<Delivery> deliveries_;
  Index used_ = 0;
};

}  // namespace opcts::gpu
