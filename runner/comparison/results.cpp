#include <unordered_map>

#include "opcts/runner/comparison/comparison.hpp"
#include "opcts/runner/results/result_folder.hpp"

namespace opcts::runner {

Comparison compare_results(const FinishedRun& before, const FinishedRun& after, CoverageLoss loss) {
  // By the digest of the name, and only until the new run has had the case too.
  std::unordered_map<std::uint64_t, std::pair<Status, Symptoms>> unmatched;
  for_each_planned_result(before.folder, before.file, [&](const Result& result) {
    unmatched[digest_of(result.name)] = {result.status, result.fails_with};
  });
  ChangeList failing{"Newly failing", true};
  ChangeList skipped{"Passed before, skipped now", true};
  ChangeList uncovered{"No longer covered by the plug-in", true};
  ChangeList fixed{"Newly passing"};
  ChangeList changed{"Changed otherwise"};
  ChangeList added{"Only in the new run"};
  ChangeList removed{"Only in the old run"};
  Index shared = 0;
  for_each_planned_result(after.folder, after.file, [&](const Result& result) {
    loss.add_new_case(result.name);
    const auto earlier = unmatched.extract(digest_of(result.name));
    const auto line = [&] {
      return fmt::format("{} -> {}  {}", earlier ? to_string(earlier.mapped().first) : "absent",
                         to_string(result.status), result.name);
    };
    if (!earlier) return (is_failure(result.status) ? failing : added).add(line());
    ++shared;
    const Status was = earlier.mapped().first;
    if (was == result.status) {
      const Symptoms fresh = result.fails_with.beyond(earlier.mapped().second);
      if (!fresh.empty()) changed.add(fmt::format("{} (now with {})", line(), fresh.text()));
      return;
    }
    if (result.status == Status::pass) return fixed.add(line());
    if (result.status == Status::skip && was == Status::pass) return skipped.add(line());
    (is_failure(result.status) && !is_failure(was) ? failing : changed).add(line());
  });
  if (!unmatched.empty()) {
    for_each_result(before.folder, [&](const Result& result) {
      if (!unmatched.contains(digest_of(result.name))) return;
      const std::string line = fmt::format("{} -> absent  {}", to_string(result.status), result.name);
      const auto cause = result.status == Status::skip ? std::nullopt : loss.cause(result.name);
      if (cause) return uncovered.add(fmt::format("{} ({})", line, *cause));
      removed.add(line);
    });
  }
  return {shared, {failing, skipped, uncovered, fixed, changed, added, removed}};
}

}  // namespace opcts::runner
