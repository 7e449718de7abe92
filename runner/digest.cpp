#include "opcts/runner/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fstream>

namespace opcts::runner {

std::uint64_t digest_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

std::uint64_t digest_of_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(1 << 16, '\0');
  std::uint64_t digest = 0;
  while (file.read(block.data(), std::ssize(block)) || file.gcount() > 0) {
    digest = XXH3_64bits_withSeed(block.data(), file.gcount(), digest);
  }
  return digest;
}

}  // namespace opcts::runner
