#include "opcts/runner/cli/options.hpp"

#include <algorithm>
#include <cctype>
#include <limits>

namespace opcts::runner {
namespace {

const std::vector<std::string>& level_names() {
  static const std::vector<std::string> names{"quick", "full", "large"};
  return names;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-+=:./@").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

void declare_seed(Arguments& arguments, std::uint64_t& seed) {
  arguments.option("--seed", "N", fmt::format("seeds the input data (default {})", default_seed),
                   [&seed](const std::string& text) {
                     seed = parse_whole_number("--seed", text, 0, std::numeric_limits<std::uint64_t>::max());
                   });
}

Argument& declare_level(Arguments& arguments, datasets::Level& level) {
  return arguments.option("--level", "LEVEL", "quick (default), full or large",
                          [&level](const std::string& text) {
                            const auto found = std::ranges::find(level_names(), lower_case(text));
                            if (found == level_names().end()) refuse_unknown("level", text, level_names());
                            level = static_cast<datasets::Level>(found - level_names().begin());
                          });
}

Argument& declare_out(Arguments& arguments, std::string& folder) {
  return arguments.option("--out", "DIR", "a new or empty folder to write to", folder);
}

std::string level_name(datasets::Level level) { return level_names().at(static_cast<std::size_t>(level)); }

std::string shell_line(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), shell_word);
  return join(quoted, " ");
}

}  // namespace opcts::runner
