#include "opcts/gpu/relay.hpp"

#include <cstring>
#include <utility>

namespace opcts::gpu {

std::optional<Index> Relay::reserve(Index bytes) {
  // Past this, the extra copy costs more than the wait.
  constexpr Index largest = 256 << 10;
  constexpr Index alignment = 256;
  if (bytes > largest || used_ + bytes > capacity) return std::nullopt;
  return std::exchange(used_, round_up(used_ + bytes, alignment));
}

std::optional<Index> Relay::reserve_for(std::span<std::byte> destination) {
  const std::optional<Index> place = reserve(std::ssize(destination));
  if (place) deliveries_.push_back({*place, destination});
  return place;
}

void Relay::deliver(std::byte* block) const {
  for (const auto& [place, destination] : deliveries_) {
    std::memcpy(destination.data(), block + place, destination.size());
    std::memset(block + place, 0xa5, destination.size());
  }
}

}  // namespace opcts::gpu
