#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "opcts/datasets/levels.hpp"
#include "opcts/runner/cli/arguments.hpp"

// Options that several commands take.
namespace opcts::runner {

constexpr std::uint64_t default_seed = 1;

void declare_seed(Arguments& arguments, std::uint64_t& seed);
Argument& declare_level(Arguments& arguments, datasets::Level& level);
/// Pass the folder to make_output_folder() once the other arguments are known to be good.
Argument& declare_out(Arguments& arguments, std::string& folder);

std::string level_name(datasets::Level level);

/// The words as one line that a POSIX shell splits back into them.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace opcts::runner
