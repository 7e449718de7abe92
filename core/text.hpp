#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace opcts {

std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> words, std::string_view separator);
std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);

/// Shell-style match: `*`, `?` and `[...]`.
bool glob_matches(const std::string& pattern, const std::string& text);

/// Refuses `word` as an unknown `what`, and suggests the nearest of `known`.
[[noreturn]] void refuse_unknown(std::string_view what, std::string_view word,
                                 std::span<const std::string> known);

}  // namespace opcts
