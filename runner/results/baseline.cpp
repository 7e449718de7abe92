#include "opcts/runner/results/baseline.hpp"

#include <algorithm>
#include <cctype>

#include "opcts/core/operands.hpp"
#include "opcts/runner/digest.hpp"
#include "opcts/runner/files.hpp"
#include "opcts/runner/list_entry.hpp"

namespace opcts::runner {
namespace {

/// A vector's name may hold '#', so a comment starts only where no name can be.
std::size_t comment_start(std::string_view line) {
  return line.starts_with('#') ? 0 : line.find('#', line.find_first_of(field_separators));
}

/// The name in "# device: NAME".
std::optional<std::string> device_in(std::string_view comment) {
  const std::size_t colon = comment.find(':');
  if (colon == std::string_view::npos || lower_case(trim(comment.substr(1, colon - 1))) != "device") {
    return std::nullopt;
  }
  return std::string(unwrapped(comment.substr(colon + 1)));
}

bool accepts(Status expected, Status got) {
  return expected == got || (expected == Status::flake && got != Status::skip);
}

/// Whether `wide` matches whatever `narrow` does, as far as their texts show.
bool covers(const NameFields& wide, const NameFields& narrow) {
  const auto is_implied = [&](const auto& condition) {
    return std::ranges::any_of(narrow.values, [&](const auto& other) {
      return other.first == condition.first && glob_matches(condition.second, other.second);
    });
  };
  return glob_matches(wide.op, narrow.op) && std::ranges::all_of(wide.values, is_implied);
}

}  // namespace

std::string baseline_word(Status status) {
  std::string word(to_string(status));
  word[0] = static_cast<char>(std::toupper(word[0]));
  return word;
}

Baseline::Baseline(std::string path, Names names) : path_(std::move(path)), names_(names) {
  if (path_.empty()) return;
  for_each_edited_line(path_, [&](std::string_view text, std::size_t number) { read_line(text, number); });
}

void Baseline::read_line(std::string_view text, std::size_t number) {
  Line& line = lines_.emplace_back(Line{texts_.add(text), static_cast<std::uint32_t>(number)});
  text = unwrapped(text);
  const std::size_t comment = comment_start(text);
  if (comment == 0) {
    if (const std::optional<std::string> device = device_in(text)) devices_.push_back(*device);
  }
  const std::optional<ListEntry> entry = parse_list_entry(text.substr(0, comment));
  if (!entry) return;
  if (!entry->status) refuse("expected name,Status, not '{}'", clipped(entry->name, 200));
  line.status = *entry->status;
  add_entry(entry->name);
}

void Baseline::add_entry(std::string_view name) {
  std::string canonical(name);
  try {
    if (!Filter::names_one_case(name)) {
      filters_.push_back({Filter(name), NameFields::parse(name), lines_.size() - 1});
      return;
    }
    const Case test = Case::parse(name);
    validate(test);
    canonical = test.name();
  } catch (const Refusal&) {
    if (names_ == Names::cases) throw;
  }
  add_name(canonical);
}

void Baseline::add_name(std::string_view name) {
  const std::uint64_t digest = digest_of(lower_case(name));
  if (const auto earlier = named_.find(digest); earlier != named_.end()) {
    const Line& other = lines_[earlier->second];
    if (other.status != lines_.back().status) {
      refuse("line {} lists the same case as {}", other.number, baseline_word(other.status));
    }
  }
  named_.emplace(digest, lines_.size() - 1);
}

void Baseline::require_device(const DeviceInfo& device) const {
  const std::string name = lower_case(unwrapped(device.name));
  const auto is_named = [&](const std::string& pattern) {
    return lower_case(pattern) == name || glob_matches(lower_case(pattern), name);
  };
  if (devices_.empty() || std::ranges::any_of(devices_, is_named)) return;
  refuse("the baseline {} is for the device '{}', not '{}'", path_, join(devices_, "' or '"), device.name);
}

void Baseline::require_unambiguous(const Case& test) const {
  if (filters_.size() > 1 && !named_.contains(digest_of(test.name()))) find_filter(test);
}

std::optional<Case> Baseline::case_named(const std::string& name) const {
  try {
    if (!filters_.empty()) return Case::parse(name);
  } catch (const Refusal&) {
    // No filter matches a stored vector that is not named as a case.
  }
  return std::nullopt;
}

Baseline::Found Baseline::find(const std::string& name) const {
  if (lines_.empty()) return std::nullopt;
  if (const auto found = named_.find(digest_of(lower_case(name))); found != named_.end())
    return found->second;
  const std::optional<Case> test = case_named(name);
  return test ? find_filter(*test) : std::nullopt;
}

Baseline::Found Baseline::find_filter(const Case& test) const {
  std::vector<const FilterLine*> matching;
  for (const FilterLine& entry : filters_) {
    if (entry.filter.matches(test)) matching.push_back(&entry);
  }
  const Line* winner = nullptr;
  Found found;
  for (const FilterLine* entry : matching) {
    const bool is_overridden = std::ranges::any_of(matching, [&](const FilterLine* other) {
      return covers(entry->fields, other->fields) && !covers(other->fields, entry->fields);
    });
    if (is_overridden) continue;
    const Line& line = lines_[entry->line];
    if (winner != nullptr && winner->status != line.status) {
      refuse("{}:{}: both this line and line {} match {}, with different statuses", path_, line.number,
             winner->number, test.name());
    }
    winner = &line;
    found = entry->line;
  }
  return found;
}

Standing Baseline::take(const Result& result) {
  const Found found = find(result.name);
  const Status expected = status_of(found);
  const bool is_expected = accepts(expected, result.status);
  if (found) (is_expected ? lines_[*found].is_confirmed : lines_[*found].is_contradicted) = true;
  if (!is_expected) {
    const auto [first, last] = named_.equal_range(digest_of(lower_case(result.name)));
    for (auto twin = first; twin != last; ++twin) lines_[twin->second].is_contradicted = true;
    changes_.emplace_back(result.name, result.status);
  }
  return {expected, is_expected || (path_.empty() && result.status == Status::skip)};
}

bool Baseline::is_still_filtered(const std::string& name) const {
  const std::optional<Case> test = case_named(name);
  return test && std::ranges::any_of(filters_, [&](const FilterLine& entry) {
           return !lines_[entry.line].is_obsolete() && entry.filter.matches(*test);
         });
}

void Baseline::write_accepting(std::ostream& out, const DeviceInfo& device) {
  if (path_.empty()) out << "# device: " << device.name.substr(0, device.name.find_first_of("\r\n")) << '\n';
  for (const Line& line : lines_) {
    if (!line.is_obsolete()) out << texts_.read(line.text) << '\n';
  }
  std::ranges::sort(changes_);
  for (const auto& [name, status] : changes_) {
    if (status != Status::pass || is_still_filtered(name))
      out << name << ',' << baseline_word(status) << '\n';
  }
}

}  // namespace opcts::runner
