#include <cerrno>

#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/execution/machine.hpp"
#include "opcts/runner/execution/shrinking.hpp"
#include "opcts/runner/execution/signals.hpp"
#include "opcts/runner/ordered_tasks.hpp"
#include "opcts/runner/results/tally.hpp"
#include "opcts/runner/selection.hpp"

namespace opcts::runner {
namespace {

/// Of the cases that the baseline says must be covered, those that this selection would have been drawn
/// among.
Uncovered uncovered_cases(const Selection& selection, const Baseline& baseline, const Catalog& catalog) {
  Uncovered uncovered;
  for (const std::string& name : baseline.must_cover()) {
    if (!selection.filters_admit(name)) continue;
    if (const auto objection = objection_to(catalog, name)) uncovered[name] = clipped(*objection, 200);
  }
  return uncovered;
}

class Run : public Command {
 public:
  std::string summary() const override { return "Runs cases on a device and judges them"; }

  void declare(Arguments& arguments) override {
    selection_.declare(arguments);
    device_.declare(arguments);
    declare_seed(arguments, seed_);
    recording_.declare(arguments);
    arguments.flag("--resume", "finishes the run in --out, or begins it", recording_.resume);
    shard_.declare(arguments);
    arguments.option("--jobs", "N", "worker processes (default by cores and memory, at most 8)", jobs_, 1,
                     256);
    arguments.option("--batch", "N",
                     "the most cases that a worker has on the device at once (default 128 on a GPU, else 1)",
                     batch_, 1, max_batch);
    arguments.option("--timeout", "SECONDS", "for one case (default 60, and up to 1800 for a large one)",
                     timeout_seconds_);
    arguments.option("--retries", "N", "further attempts at a failing case (default 2)", policy_.retries, 0,
                     100);
    arguments.option("--shrink", "SECONDS", "for shrinking all findings; 0 for none (default 60)",
                     shrink_seconds_, 0, 86400);
    arguments.flag("--fail-fast", "stops at the first failure, with no retrying or shrinking",
                   policy_.stops_at_first_failure);
    arguments.flag("--in-process", "uses no workers, for a debugger: a crash or a hang ends the run",
                   is_in_process_);
  }

  ExitCode run() override {
    complete_options();
    survive_write_errors();
    auto selection = std::make_unique<Selection>(selection_);
    Baseline baseline = recording_.read_baseline("run");
    const std::unique_ptr<Executor> executor = start_executor(*selection);
    const std::optional<std::string> implied_api = device_.implied_api();
    const std::string api = implied_api ? *implied_api : executor->device().api;

    RunInfo info{.command = "run",
                 .seed = seed_,
                 .kernel_dir = device_.kernel_dir,
                 .kernel_digest = device_.kernel_digest(),
                 .selection = selection_.text(),
                 .shard = shard_};
    CaseQueue queue = list_cases(*selection, api, baseline, info);
    if (api == "plugin") info.uncovered = uncovered_cases(*selection, baseline, device_.catalog(api));
    selection.reset();
    info.device = executor->device();

    if (!is_in_process_) catch_stop_requests();
    Recorder recorder(recording_, std::move(info), std::move(baseline));
    if (recording_.resume) queue.remove_if([&](std::string_view name) { return recorder.has_earlier(name); });
    executor->report_to(recorder);
    return run_queue(*executor, queue, recorder, device_.catalog(api));
  }

 private:
  void complete_options() {
    if (recording_.resume && recording_.out.empty())
      refuse("--resume needs --out, the folder of the run to finish");
    if (is_in_process_ && (jobs_ > 1 || batch_ > 1 || timeout_seconds_ > 0))
      refuse("--in-process has no workers, so it takes no --jobs, --batch or --timeout");
    if (selection_.level == datasets::Level::large) policy_.timeout = {Timeout::most_default};
    if (timeout_seconds_ > 0) policy_.timeout = {timeout_seconds_};
    std::vector<std::string> options = device_.words();
    if (seed_ != default_seed) options.insert(options.end(), {"--seed", std::to_string(seed_)});
    if (policy_.timeout.fixed)
      options.insert(options.end(), {"--timeout", fmt::format("{}", *policy_.timeout.fixed)});
    policy_.rerun = [tail = shell_line(options)](const std::string& name) {
      return shell_line({program_invocation_name, "run", name}) + " " + tail;
    };
  }

  std::unique_ptr<Executor> start_executor(const Selection& selection) const {
    if (is_in_process_) return in_this_process(device_, seed_);
    Index jobs = jobs_ > 0 ? jobs_ : default_jobs(selection_.level);
    if (selection.filters().empty()) jobs = std::min(jobs, std::ssize(selection.names()));
    return start_workers(device_, seed_, {static_cast<int>(jobs), batch_, policy_.timeout});
  }

  CaseQueue list_cases(const Selection& selection, const std::string& api, const Baseline& baseline,
                       RunInfo& info) const {
    using Keyed = std::vector<std::pair<std::string, std::string>>;
    constexpr std::size_t names_per_task = 2048;
    CaseQueue queue;
    OrderedTasks<Keyed> tasks(device_.listing_threads(), [&](const Keyed& cases) {
      for (const auto& [program, name] : cases) queue.add(program, name);
    });
    Keyed pending;
    const auto find_programs = [&] {
      tasks.add([&, cases = std::exchange(pending, {})]() mutable {
        for (auto& [program, name] : cases) {
          const Case test = Case::parse(name);
          baseline.require_unambiguous(test);
          program = program_key(test, api);
        }
        return std::move(cases);
      });
    };
    selection.for_each_name(device_.catalog(api), device_.listing_threads(), [&](const std::string& name) {
      if (shard_.holds(info.selected.count)) {
        pending.emplace_back("", name);
        info.planned.add(name);
      }
      info.selected.add(name);
      if (pending.size() == names_per_task) find_programs();
    });
    find_programs();
    tasks.finish();
    return queue;
  }

  ExitCode run_queue(Executor& executor, CaseQueue& queue, Recorder& recorder, const Catalog& catalog) const {
    const Index planned = recorder.tally().all.total() + queue.size();
    std::optional<std::string> stop_cause;
    try {
      Supervisor(executor, recorder, policy_).run(queue);
      if (!policy_.stops_at_first_failure)
        shrink_findings(executor, recorder, catalog, policy_, shrink_seconds_);
    } catch (const RunStopped& stopped) {
      stop_cause = stopped.what();
    }
    executor.stop();
    if (recorder.tally().all.total() == planned) {
      if (stop_cause) recorder.effort().note("retrying or shrinking was cut short: " + *stop_cause);
      return recorder.finish();
    }
    if (!stop_cause) return recorder.finish_early(ExitCode::failed, "it stopped at the first failure");
    return recorder.finish_early(ExitCode::could_not_run,
                                 *stop_cause + (recording_.out.empty() ? "" : "; --resume finishes it"));
  }

  SelectionOptions selection_;
  DeviceOptions device_;
  RecorderOptions recording_;
  Shard shard_;
  RunPolicy policy_;
  std::uint64_t seed_ = default_seed;
  /// 0 until they are given.
  int jobs_ = 0;
  int batch_ = 0;
  double timeout_seconds_ = 0;
  int shrink_seconds_ = 60;
  bool is_in_process_ = false;
};

}  // namespace

void add_run(Registry<CommandPointer>& registry) { registry.add("run", std::make_unique<Run>()); }

}  // namespace opcts::runner
