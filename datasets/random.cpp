#include "opcts/datasets/random.hpp"

#include <Random123/philox.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

namespace opcts::datasets {

std::uint64_t stable_hash(std::string_view text) { return XXH64(text.data(), text.size(), 0); }

Random::Random(std::uint64_t seed, std::string_view label) : key_{seed, stable_hash(label)} {}

void Random::refill() {
  const auto block = r123::Philox4x64()({{counter_++, 0, 0, 0}}, {{key_[0], key_[1]}});
  std::copy(block.begin(), block.end(), block_.begin());
  used_ = 0;
}

}  // namespace opcts::datasets
