#include <cmath>
#include <map>

#include "opcts/runner/comparison/comparison.hpp"
#include "opcts/runner/files.hpp"
#include "opcts/runner/results/json.hpp"

namespace opcts::runner {
namespace {

// Among some hundred cases, a smaller multiple would raise a false alarm in most comparisons.
constexpr double noise_multiple = 3;

struct Timing {
  /// 0 for a case that could not be timed.
  double median_ms = 0;
  double noise = 0;
};

/// By case, then variant.
using Timings = std::map<std::string, std::map<std::string, Timing>>;

Timings read_timings(const std::filesystem::path& folder) {
  Timings timings;
  for_each_edited_line(folder / "bench.jsonl", [&](std::string_view line, std::size_t) {
    read_json(line, [&](const Json& value) {
      Timing& timing = timings[value.at("case")][value.value("variant", "")];
      if (!value.contains("median_ms")) return;
      timing = {value.at("median_ms"), value.at("noise")};
      if (timing.median_ms < 0 || timing.noise < 0) refuse("median_ms and noise cannot be negative");
    });
  });
  return timings;
}

/// The same variant, or if both runs timed just one, whichever the back end picked.
const Timing* counterpart(const Timings& own, const Timings& other, const std::string& name,
                          const std::string& variant) {
  const auto variants = other.find(name);
  if (variants == other.end()) return nullptr;
  if (variants->second.size() == 1 && own.at(name).size() == 1) return &variants->second.begin()->second;
  const auto same = variants->second.find(variant);
  return same == variants->second.end() ? nullptr : &same->second;
}

}  // namespace

Comparison compare_timings(const FinishedRun& before, const FinishedRun& after, CoverageLoss loss,
                           double min_change) {
  const Timings old_timings = read_timings(before.folder);
  const Timings new_timings = read_timings(after.folder);
  ChangeList slower{"Slower", true};
  ChangeList untimed{"Timed before, not now", true};
  ChangeList faster{"Faster"};
  ChangeList added{"Only in the new run"};
  ChangeList removed{"Only in the old run"};
  Index shared = 0;
  for (const auto& [name, variants] : new_timings) {
    loss.add_new_case(name);
    for (const auto& [variant, now] : variants) {
      const std::string label = fmt::format("{} ({})", name, variant);
      const Timing* was = counterpart(new_timings, old_timings, name, variant);
      if (was == nullptr || was->median_ms == 0) {
        if (now.median_ms > 0) added.add(label);
        continue;
      }
      ++shared;
      const double limit = 1 + std::max(min_change, noise_multiple * std::hypot(was->noise, now.noise));
      const double ratio = now.median_ms / was->median_ms;
      const std::string line = fmt::format("{:.3f}x the time (limit {:.3f}), {:.4g} -> {:.4g} ms  {}", ratio,
                                           limit, was->median_ms, now.median_ms, label);
      if (now.median_ms == 0) {
        untimed.add(label);
      } else if (ratio > limit || ratio < 1 / limit) {
        (ratio > 1 ? slower : faster).add(line);
      }
    }
  }
  for (const auto& [name, variants] : old_timings) {
    for (const auto& entry : variants) {
      if (counterpart(old_timings, new_timings, name, entry.first) != nullptr) continue;
      const bool is_given_up = entry.second.median_ms > 0 && loss.cause(name);
      (is_given_up ? untimed : removed).add(fmt::format("{} ({})", name, entry.first));
    }
  }
  return {shared, {slower, untimed, faster, added, removed}};
}

}  // namespace opcts::runner
