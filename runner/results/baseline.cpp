#include "opcts/runner/results/baseline.hpp"

#include <algorithm>

#include "opcts/core/operands.hpp"
#include "opcts/runner/digest.hpp"
#include "opcts/runner/files.hpp"

namespace opcts::runner {
namespace {

/// The other statuses say by themselves how a case failed.
bool takes_tie(Status status) { return status == Status::fail || status == Status::flake; }

std::uint64_t key_of_name(std::string_view name) { return digest_of(lower_case(name)); }

std::uint64_t key_of_filter(std::string_view text) {
  const NameFields fields = NameFields::parse(text);
  std::uint64_t key = digest_of("filter " + fields.op);
  for (const auto& field : fields.values)
    key += digest_of(fields.op + ":" + field.first + "=" + field.second);
  return key;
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

Baseline::Baseline(std::string path, Names names) : path_(std::move(path)), names_(names) {
  if (path_.empty()) return;
  for_each_edited_line(path_, [&](std::string_view text, std::size_t number) { read_line(text, number); });
}

void Baseline::read_line(std::string_view text, std::size_t number) {
  const BaselineLine said = BaselineLine::parse(text);
  if (!said.tied_name.empty()) return add_tie(subject_of(said.tied_name).key, said.tie);
  const Spool::Piece piece = texts_.add(text);
  lines_.push_back(
      {piece.offset, static_cast<std::uint32_t>(piece.size), static_cast<std::uint32_t>(number)});
  if (said.device) devices_.emplace_back(*said.device);
  if (said.must_cover) {
    if (!Filter::names_one_case(*said.must_cover)) refuse("must-cover takes one case's name, with shape=");
    NameFields::parse(*said.must_cover);
    must_cover_.emplace(*said.must_cover);
  }
  allows_stray_crashes_ |= said.allows_stray_crashes;
  if (!said.entry) return;
  lines_.back().status = *said.entry->status;
  add_entry(said.entry->name, said.tie);
}

Baseline::Subject Baseline::subject_of(std::string_view name) const try {
  if (!Filter::names_one_case(name)) return {key_of_filter(name), Filter(name)};
  const Case test = Case::parse(name);
  validate(test);
  return {key_of_name(test.name())};
} catch (const Refusal&) {
  if (names_ == Names::cases) throw;
  return {key_of_name(name)};
}

void Baseline::add_entry(std::string_view name, Symptoms tie) {
  Subject subject = subject_of(name);
  if (const auto twin = entries_.find(subject.key); twin != entries_.end()) {
    const Line& other = lines_[twin->second];
    if (!subject.filter && other.status != lines_.back().status)
      refuse("line {} lists the same case as {}", other.number, baseline_word(other.status));
    tie |= other.tie;
  }
  if (subject.filter)
    filters_.push_back({std::move(*subject.filter), NameFields::parse(name), lines_.size() - 1});
  entries_.emplace(subject.key, lines_.size() - 1);
  if (const auto early = early_ties_.extract(subject.key)) tie |= early.mapped();
  if (!tie.empty()) add_tie(subject.key, tie);
}

void Baseline::add_tie(std::uint64_t key, Symptoms tie) {
  const auto [first, last] = entries_.equal_range(key);
  if (first == last) early_ties_[key] |= tie;
  for (auto entry = first; entry != last; ++entry) lines_[entry->second].tie |= tie;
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
  if (filters_.size() > 1 && !entries_.contains(key_of_name(test.name()))) find_filters(test);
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
  Found found;
  if (entries_.empty()) return found;
  const auto [first, last] = entries_.equal_range(key_of_name(name));
  for (auto entry = first; entry != last; ++entry) found.push_back(entry->second);
  if (!found.empty()) return found;
  const std::optional<Case> test = case_named(name);
  return test ? find_filters(*test) : found;
}

Baseline::Found Baseline::find_filters(const Case& test) const {
  std::vector<const FilterLine*> matching;
  for (const FilterLine& entry : filters_) {
    if (entry.filter.matches(test)) matching.push_back(&entry);
  }
  Found found;
  for (const FilterLine* entry : matching) {
    const bool is_overridden = std::ranges::any_of(matching, [&](const FilterLine* other) {
      return covers(entry->fields, other->fields) && !covers(other->fields, entry->fields);
    });
    if (is_overridden) continue;
    const Line& line = lines_[entry->line];
    if (!found.empty() && status_of(found) != line.status) {
      refuse("{}:{}: both this line and line {} match {}, with different statuses", path_, line.number,
             lines_[found.back()].number, test.name());
    }
    found.push_back(entry->line);
  }
  return found;
}

Symptoms Baseline::tie_of(const Found& found) const {
  Symptoms tie;
  for (const std::size_t index : found) {
    if (lines_[index].tie.empty()) return {};
    tie |= lines_[index].tie;
  }
  return tie;
}

Standing Baseline::standing_of(const Result& result, const Found& found) const {
  const Status expected = status_of(found);
  if (!accepts(expected, result.status)) return {expected, path_.empty() && result.status == Status::skip};
  const Symptoms tie = takes_tie(expected) ? tie_of(found) : Symptoms();
  const Symptoms fresh = tie.empty() ? Symptoms() : result.fails_with.beyond(tie);
  return {expected, fresh.empty(), fresh};
}

Standing Baseline::take(const Result& result) {
  const Found found = find(result.name);
  const Standing standing = standing_of(result, found);
  const bool has_status = accepts(standing.expected, result.status);
  const bool is_expected = has_status && standing.new_symptoms.empty();
  for (const std::size_t index : found) {
    Line& line = lines_[index];
    (is_expected ? line.is_confirmed : line.is_contradicted) = true;
    if (is_expected) line.met |= result.fails_with;
  }
  if (is_expected) return standing;
  if (has_status && standing.expected == Status::flake) {
    // One more way to fail does not make it any steadier.
    additions_.push_back({result.name, Status::flake, tie_of(found) | result.fails_with});
  } else {
    additions_.push_back({result.name, result.status, result.fails_with});
  }
  return standing;
}

bool Baseline::is_still_filtered(const std::string& name) const {
  const std::optional<Case> test = case_named(name);
  return test && std::ranges::any_of(filters_, [&](const FilterLine& entry) {
           return !lines_[entry.line].is_obsolete() && entry.filter.matches(*test);
         });
}

void Baseline::write_line(std::ostream& out, const Line& line, const Uncovered& uncovered) const {
  if (line.is_obsolete()) return;
  const std::string text = texts_.read({line.text_offset, line.text_size});
  const BaselineLine said = BaselineLine::parse(text);
  if (said.must_cover && uncovered.contains(std::string(*said.must_cover))) return;
  const Symptoms tie = line.tie.empty() ? line.met : line.tie;
  if (takes_tie(line.status) && tie != said.tie) out << tie_line(said.entry->name, tie);
  out << text << '\n';
}

void Baseline::write_accepting(std::ostream& out, const RunInfo& info, const Effort& effort) {
  if (path_.empty()) out << device_line(info.device.name);
  for (const Line& line : lines_) write_line(out, line, info.uncovered);
  if (effort.stray_crashes > 0 && !allows_stray_crashes_) out << stray_crashes_line();
  std::ranges::sort(additions_, {}, &Addition::name);
  for (const auto& [name, status, tie] : additions_) {
    if (takes_tie(status)) out << tie_line(name, tie);
    if (status != Status::pass || is_still_filtered(name)) out << entry_line(name, status);
  }
}

}  // namespace opcts::runner
