#include "opcts/runner/results/baseline_line.hpp"

#include <cctype>

#include "opcts/runner/results/result.hpp"

namespace opcts::runner {
namespace {

constexpr std::string_view device_key = "device";
constexpr std::string_view tie_key = "fails-with";
constexpr std::string_view must_cover_key = "must-cover";
constexpr std::string_view stray_crashes_key = "may-crash-outside-cases";

/// A vector's name may hold '#', so a comment starts only where no name can be.
std::size_t comment_start(std::string_view line) {
  return line.starts_with('#') ? 0 : line.find('#', line.find_first_of(field_separators));
}

/// The VALUE of "KEY: VALUE".
std::optional<std::string_view> value_of(std::string_view key, std::string_view comment) {
  const std::size_t colon = comment.find(':');
  if (colon == std::string_view::npos || lower_case(trim(comment.substr(0, colon))) != key)
    return std::nullopt;
  return unwrapped(comment.substr(colon + 1));
}

Symptoms parse_tie(std::string_view text) {
  const Symptoms symptoms = Symptoms::parse(text);
  if (symptoms.empty()) refuse("{} names no symptom", tie_key);
  return symptoms;
}

BaselineLine parse_comment(std::string_view comment) {
  BaselineLine line{.device = value_of(device_key, comment),
                    .must_cover = value_of(must_cover_key, comment),
                    .allows_stray_crashes = lower_case(unwrapped(comment)) == stray_crashes_key};
  if (const auto tie = value_of(tie_key, comment)) {
    constexpr std::string_view link = " in ";
    const std::size_t at = lower_case(*tie).find(link);
    if (at == std::string::npos)
      refuse("expected '# {}: SYMPTOMS in NAME', or that comment after an entry", tie_key);
    line.tie = parse_tie(tie->substr(0, at));
    line.tied_name = unwrapped(tie->substr(at + link.size()));
  }
  return line;
}

}  // namespace

BaselineLine BaselineLine::parse(std::string_view text) {
  text = unwrapped(text);
  const std::size_t comment = comment_start(text);
  if (comment == 0) return parse_comment(text.substr(1));
  BaselineLine line{.entry = parse_list_entry(text.substr(0, comment))};
  if (!line.entry) return line;
  if (!line.entry->status) refuse("expected name,Status, not '{}'", clipped(line.entry->name, 200));
  if (comment == std::string_view::npos) return line;
  for (const std::string_view part : split(text.substr(comment), '#')) {
    if (const auto tie = value_of(tie_key, part)) line.tie |= parse_tie(*tie);
  }
  return line;
}

std::string entry_line(std::string_view name, Status status) {
  return fmt::format("{},{}\n", name, baseline_word(status));
}

std::string tie_line(std::string_view name, Symptoms symptoms) {
  return symptoms.empty() ? "" : fmt::format("# {}: {} in {}\n", tie_key, symptoms.text(), name);
}

std::string device_line(std::string_view name) {
  return fmt::format("# {}: {}\n", device_key, name.substr(0, name.find_first_of("\r\n")));
}

std::string must_cover_line(std::string_view name) { return fmt::format("# {}: {}\n", must_cover_key, name); }

std::string stray_crashes_line() { return fmt::format("# {}\n", stray_crashes_key); }

std::string baseline_word(Status status) {
  std::string word(to_string(status));
  word[0] = static_cast<char>(std::toupper(word[0]));
  return word;
}

}  // namespace opcts::runner
