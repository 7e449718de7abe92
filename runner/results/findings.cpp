#include "opcts/runner/results/findings.hpp"

#include <algorithm>

#include "opcts/fixtures/shrink.hpp"
#include "opcts/runner/digest.hpp"

namespace opcts::runner {
namespace {

constexpr std::size_t max_sampled_passes = 500;

/// Nothing for a stored vector, and for a case of an operator that a plug-in added to another process.
std::optional<Case> case_named(const std::string& name) {
  try {
    Case test = Case::parse(name);
    test.signature();
    return test;
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

double size_of(const std::optional<Case>& test) { return test ? fixtures::work_of(*test) : 0; }

/// Higher for one element to a cell, a fair number of them, and padding and a valid region to see.
Index picture_quality(const ErrorMap& map) {
  constexpr Index enough_cells = 12;
  const int rows = map.shape.rank() - 2;
  if (map.is_partial || map.elements_per_cell(rows) * map.elements_per_cell(rows + 1) > 1) return 0;
  return std::min(map.shape[rows], enough_cells) * std::min(map.shape[rows + 1], enough_cells) *
         (map.padding == Border{} ? 1 : 2) * (map.valid == Box::whole(map.shape) ? 1 : 2);
}

bool illustrates_better(const Result& result, const std::optional<Result>& other) {
  if (!result.where) return false;
  if (!other || !other->where) return true;
  const Index lead = picture_quality(*result.where) - picture_quality(*other->where);
  return lead != 0 ? lead > 0 : result.name < other->name;
}

}  // namespace

std::string to_string(const FindingKey& key) {
  return fmt::format("{}{}: {}{}", key.op, key.variant.empty() ? "" : " (" + key.variant + ")",
                     to_string(key.status), key.symptom.empty() ? "" : ", " + key.symptom);
}

Index Findings::add_failure(const Result& result) {
  Group& group = groups_[FindingKey::of(result)];
  const std::optional<Case> test = case_named(result.name);
  if (test) group.traits.add(*test);
  const double size = size_of(test);
  if (group.finding.count == 0 ||
      std::tie(size, result.name) < std::tie(group.example_size, group.finding.example.name)) {
    group.finding.example = result;
    group.finding.shrunk_from.clear();
    group.example_size = size;
  }
  if (illustrates_better(result, group.finding.illustration)) group.finding.illustration = result;
  return ++group.finding.count;
}

void Findings::add_pass(const Result& result) {
  Sample& sample = passes_[{result.op, result.variant}];
  const std::uint64_t digest = digest_of(result.name);
  if (sample.size() == max_sampled_passes && digest > sample.rbegin()->first) return;
  sample.emplace(digest, result.name);
  if (sample.size() > max_sampled_passes) sample.erase(std::prev(sample.end()));
}

void Findings::replace_example(const Result& smaller, const std::string& shrunk_from) {
  Group& group = groups_.at(FindingKey::of(smaller));
  group.finding.example = smaller;
  group.finding.shrunk_from = shrunk_from;
  group.example_size = size_of(case_named(smaller.name));
}

void Findings::adopt_shrunk_examples(const std::filesystem::path& folder) {
  for (const Finding& earlier : read_findings_file(folder)) {
    const auto group = groups_.find(FindingKey::of(earlier.example));
    if (group != groups_.end() && !earlier.shrunk_from.empty() &&
        size_of(case_named(earlier.example.name)) <= group->second.example_size) {
      replace_example(earlier.example, earlier.shrunk_from);
    }
  }
}

std::string Findings::in_common(const FindingKey& key, const Group& group) const {
  std::vector<Case> passed;
  for (const auto& [kernel, sample] : passes_) {
    // A case that failed before it had a variant could have got any.
    if (kernel.first != key.op || (!key.variant.empty() && kernel.second != key.variant)) continue;
    for (const auto& entry : sample) {
      if (std::optional<Case> test = case_named(entry.second)) passed.push_back(std::move(*test));
    }
  }
  if (group.example_size == 0 || group.finding.count == 1) return "";
  if (passed.empty())
    return fmt::format("no case of this {} passed", key.variant.empty() ? "operator" : "variant");
  const std::string traits = group.traits.contrast_with(passed);
  return traits.empty() ? "" : "only " + traits;
}

std::vector<Finding> Findings::list() const {
  std::vector<Finding> findings;
  for (const auto& [key, group] : groups_) {
    findings.push_back(group.finding);
    findings.back().in_common = in_common(key, group);
  }
  std::ranges::stable_sort(findings, std::greater<>(), &Finding::count);
  return findings;
}

}  // namespace opcts::runner
