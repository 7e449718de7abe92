#include "opcts/core/elements.hpp"

#include <algorithm>
#include <cstring>

namespace opcts {

void fill_bits(std::span<std::byte> array, int width, Bits value) {
  if (array.empty()) return;
  store_bits(array.data(), width, 0, value);
  // Doubling copies run at memcpy's speed for every width; the cap keeps the source in the cache.
  constexpr std::size_t longest_copy = 1 << 14;
  for (std::size_t done = width; done < array.size();) {
    const std::size_t length = std::min({done, array.size() - done, longest_copy});
    std::memcpy(array.data() + done, array.data(), length);
    done += length;
  }
}

}  // namespace opcts
