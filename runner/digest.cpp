#include "opcts/runner/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace opcts::runner {

std::uint64_t digest_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace opcts::runner
