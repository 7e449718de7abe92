#include <unordered_map>

#include "opcts/runner/comparison/comparison.hpp"
#include "opcts/runner/results/result_folder.hpp"

namespace opcts::runner {

Comparison compare_results(const FinishedRun& before, const FinishedRun& after) {
  // By the digest of the name, and only until the new run has had the case too.
  std::unordered_map<std::uint64_t, Status> unmatched;
  for_each_planned_result(before.folder, before.file,
                          [&](const Result& result) { unmatched[digest_of(result.name)] = result.status; });
  ChangeList failing{"Newly failing", true};
  ChangeList skipped{"Passed before, skipped now", true};
  ChangeList fixed{"Newly passing"};
  ChangeList changed{"Changed otherwise"};
  ChangeList added{"Only in the new run"};
  ChangeList removed{"Only in the old run"};
  Index shared = 0;
  for_each_planned_result(after.folder, after.file, [&](const Result& result) {
    const auto earlier = unmatched.extract(digest_of(result.name));
    const auto line = [&] {
      return fmt::format("{} -> {}  {}", earlier ? to_string(earlier.mapped()) : "absent",
                         to_string(result.status), result.name);
    };
    if (!earlier) return (is_failure(result.status) ? failing : added).add(line());
    ++shared;
    const Status was = earlier.mapped();
    if (was == result.status) return;
    if (result.status == Status::pass) return fixed.add(line());
    if (result.status == Status::skip && was == Status::pass) return skipped.add(line());
    (is_failure(result.status) && !is_failure(was) ? failing : changed).add(line());
  });
  if (!unmatched.empty()) {
    for_each_result(before.folder, [&](const Result& result) {
      if (!unmatched.contains(digest_of(result.name))) return;
      removed.add(fmt::format("{} -> absent  {}", to_string(result.status), result.name));
    });
  }
  return {shared, {failing, skipped, fixed, changed, added, removed}};
}

}  // namespace opcts::runner
