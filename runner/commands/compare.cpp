#include <algorithm>

#include "opcts/runner/comparison/comparison.hpp"
#include "opcts/runner/device.hpp"
#include "opcts/runner/plugin/load.hpp"
#include "opcts/runner/reports/report.hpp"
#include "opcts/runner/results/result_folder.hpp"

namespace opcts::runner {
namespace {

void print_run(std::string_view label, const FinishedRun& run) {
  const RunInfo& info = run.file.info;
  fmt::print("{}\n", printable(fmt::format("{}: {}, {}; opcts {}, seed {}", label, info.device.name,
                                           info.device.driver, info.suite, info.seed)));
}

void print_changes(ChangeList& changes) {
  if (changes.count == 0) return;
  fmt::print("\n{} ({}):\n", changes.title, changes.count);
  std::ranges::sort(changes.lines);
  for (const std::string& line : changes.lines) fmt::print("  {}\n", printable(line));
  if (const Index more = changes.count - std::ssize(changes.lines); more > 0)
    fmt::print("  and {} more\n", more);
}

class Compare : public Command {
 public:
  std::string summary() const override { return "Shows what changed between two runs, or two bench runs"; }

  void declare(Arguments& arguments) override {
    arguments.positional("OLD", "a run's --out folder", old_folder_).required();
    arguments.positional("NEW", "another's", new_folder_).required();
    arguments.option("--min-change", "PERCENT",
                     "for bench runs, a change that never counts, however low the noise (default 5)",
                     min_percent_, 0, 1000);
    declare_plugin(arguments, plugin_);
  }

  ExitCode run() override {
    const FinishedRun before{old_folder_, read_finished_run(old_folder_)};
    const FinishedRun after{new_folder_, read_finished_run(new_folder_)};
    const bool is_bench = before.file.info.command == "bench";
    if (is_bench != (after.file.info.command == "bench"))
      refuse("a bench run can be compared only with another");
    const CoverageLoss loss(before.file.info, after.file.info,
                            plugin_.empty() ? nullptr : &plugin::load(plugin_).catalog());
    Comparison comparison = is_bench ? compare_timings(before, after, loss, min_percent_ / 100.0)
                                     : compare_results(before, after, loss);
    if (comparison.shared == 0) refuse("{} and {} have no case in common", old_folder_, new_folder_);
    print_run("Old", before);
    print_run("New", after);
    Index regressions = 0;
    for (ChangeList& changes : comparison.changes) {
      print_changes(changes);
      regressions += changes.is_regression ? changes.count : 0;
    }
    fmt::print("\n{}: {}, with {} in common.\n", regressions > 0 ? "FAIL" : "PASS",
               counted(regressions, "regression"), counted(comparison.shared, "case"));
    return regressions > 0 ? ExitCode::failed : ExitCode::as_expected;
  }

 private:
  std::string old_folder_;
  std::string new_folder_;
  std::string plugin_;
  int min_percent_ = 5;
};

}  // namespace

void add_compare(Registry<CommandPointer>& registry) { registry.add("compare", std::make_unique<Compare>()); }

}  // namespace opcts::runner
