#include "opcts/runner/shard.hpp"

#include "opcts/core/errors.hpp"
#include "opcts/core/text.hpp"

namespace opcts::runner {

void Shard::declare(Arguments& arguments) {
  arguments.option("--shard", "I/N", "only part I of N, from 1", [this](const std::string& text) {
    constexpr int max_shards = 100'000;
    const std::vector<std::string_view> parts = split(text, '/');
    if (parts.size() != 2) refuse("--shard takes I/N, such as 1/4, not '{}'", text.substr(0, 80));
    count = static_cast<int>(parse_whole_number("N in --shard I/N", parts[1], 1, max_shards));
    index = static_cast<int>(parse_whole_number("I in --shard I/N", parts[0], 1, count));
  });
}

std::string to_string(const Shard& shard) { return fmt::format("{}/{}", shard.index, shard.count); }

}  // namespace opcts::runner
