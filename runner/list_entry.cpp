#include "opcts/runner/list_entry.hpp"

#include <algorithm>

#include "opcts/core/text.hpp"

namespace opcts::runner {

std::string_view unwrapped(std::string_view text) {
  constexpr std::string_view wrapping = "\"' ,;\t";
  text.remove_prefix(std::min(text.find_first_not_of(wrapping), text.size()));
  return text.substr(0, text.find_last_not_of(wrapping) + 1);
}

std::optional<ListEntry> parse_list_entry(std::string_view text) {
  text = unwrapped(text);
  if (text.empty()) return std::nullopt;
  const std::size_t separator = text.find_last_of(field_separators);
  if (separator == std::string_view::npos) return ListEntry{text, std::nullopt};
  const std::string_view status = unwrapped(text.substr(separator));
  if (lower_case(status) == "status") return std::nullopt;
  return ListEntry{unwrapped(text.substr(0, separator)), fixtures::parse_status(status)};
}

}  // namespace opcts::runner
