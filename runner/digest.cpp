#include "opcts/runner/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "opcts/runner/files.hpp"

namespace opcts::runner {

std::uint64_t digest_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

std::uint64_t digest_of_file(const std::string& path) {
  std::uint64_t digest = 0;
  for_each_block(path, [&](std::string_view block) {
    digest = XXH3_64bits_withSeed(block.data(), block.size(), digest);
  });
  return digest;
}

}  // namespace opcts::runner
