#include "opcts/runner/comparison/comparison.hpp"

namespace opcts::runner {
namespace {

bool asks_for_as_much(const RunInfo& before, const RunInfo& after) {
  if (after.command == "run" && after.is_whole_level() && after.shard.count == 1) return true;
  // A list may have been edited under the same name.
  const bool has_list = after.selection.find("--cases-from") != std::string::npos;
  return before.selection == after.selection && before.shard == after.shard && !has_list;
}

}  // namespace

CoverageLoss::CoverageLoss(const RunInfo& before, const RunInfo& after, const Catalog* plugin)
    : plugin_(plugin) {
  if (plugin != nullptr && !after.runs_plugin()) refuse("--plugin is for a new run that was made with one");
  if (before.runs_plugin() && after.runs_plugin() && asks_for_as_much(before, after)) kinds_.emplace();
}

void CoverageLoss::add_new_case(std::string_view name) {
  if (kinds_) kinds_->add(name);
}

std::optional<std::string> CoverageLoss::cause(const std::string& name) const {
  if (plugin_ != nullptr) return objection_to(*plugin_, name);
  return kinds_ ? kinds_->lack_of(name) : std::nullopt;
}

}  // namespace opcts::runner
