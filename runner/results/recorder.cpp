#include "opcts/runner/results/recorder.hpp"

#include <algorithm>

#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/device.hpp"
#include "opcts/runner/files.hpp"
#include "opcts/runner/reports/console.hpp"
#include "opcts/runner/reports/html.hpp"
#include "opcts/runner/reports/junit.hpp"
#include "opcts/runner/results/append_file.hpp"
#include "opcts/runner/results/result_folder.hpp"

namespace opcts::runner {
namespace {

namespace fs = std::filesystem;

std::vector<RunFailure> run_failures(const RunInfo& info, const Effort& effort, const Baseline& baseline) {
  std::vector<RunFailure> failures;
  if (!info.uncovered.empty()) {
    RunFailure& failure = failures.emplace_back(
        RunFailure{"the plug-in covers what it did",
                   fmt::format("The plug-in no longer covers {} of the baseline's {}.", info.uncovered.size(),
                               counted(std::ssize(baseline.must_cover()), "must-cover case"))});
    std::set<std::pair<std::string, std::string>> causes;
    for (const auto& [name, reason] : info.uncovered) {
      if (causes.size() < Tally::max_listed && causes.emplace(name.substr(0, name.find(':')), reason).second)
        failure.details.push_back(fmt::format("No longer covered: {} ({})", name, reason));
    }
  }
  if (effort.stray_crashes > 0 && !baseline.allows_stray_crashes()) {
    failures.push_back({"the driver survives outside its cases",
                        fmt::format("The driver crashed or hung {} between cases or as it shut down.",
                                    counted(effort.stray_crashes, "time"))});
  }
  return failures;
}

RunOutcome outcome_of(const RunInfo& info, const Tally& tally, const std::vector<RunFailure>& failures,
                      bool has_baseline) {
  const Index total = tally.all.total();
  if (info.command == "run" && 2 * tally.unlisted_skips > total) {
    const auto commonest =
        std::ranges::max_element(tally.skip_reasons, {}, [](auto& entry) { return entry.second; });
    return {true, ExitCode::could_not_run,
            fmt::format("Over half the cases ({} of {}) were skipped, and no baseline expects that: {}",
                        tally.unlisted_skips, total, commonest->first)};
  }
  std::vector<std::string> sentences;
  if (tally.all.unexpected > 0) {
    sentences.push_back(fmt::format("{} of {} {}.", tally.all.unexpected, counted(total, "case"),
                                    has_baseline ? "did not match the baseline" : "failed"));
  }
  for (const RunFailure& failure : failures) sentences.push_back(failure.summary);
  if (!sentences.empty()) return {true, ExitCode::failed, join(sentences, " ")};
  // A shard may be left with no case at all, and then the merge answers for the run.
  if (total > 0 && tally.all.skipped == total) {
    return {true, tally.unlisted_skips > 0 ? ExitCode::could_not_run : ExitCode::as_expected,
            fmt::format("{} skipped, and nothing was compared.", counted(total, "case"))};
  }
  return {true, ExitCode::as_expected, fmt::format("{} ran as expected.", counted(total, "case"))};
}

void require_same_run(const fs::path& folder, const RunInfo& earlier, const RunInfo& now) {
  std::optional<std::string> differs = difference(earlier, now);
  if (!differs && earlier.device.id != now.device.id) {
    differs = fmt::format("the device: {}, not {}", earlier.device.id, now.device.id);
  }
  if (!differs && earlier.shard != now.shard) {
    differs = fmt::format("the shard: {}, not {}", to_string(earlier.shard), to_string(now.shard));
  }
  if (differs) refuse("cannot resume the run in {}, which differs in {}", folder.string(), *differs);
}

}  // namespace

void RecorderOptions::declare(Arguments& arguments) {
  declare_out(arguments, out);
  arguments.option("--baseline", "FILE", "lines of name,Status; only changes from them fail", baseline);
}

Baseline RecorderOptions::read_baseline(const std::string& command) const {
  return {baseline, command == "run" ? Baseline::Names::cases : Baseline::Names::any};
}

struct Recorder::State {
  fs::path folder;
  RunInfo info;
  Baseline baseline;
  Console console{info.planned.count};
  Stopwatch stopwatch;
  Effort effort;
  Tally tally;
  Findings findings;
  JunitReport junit;
  CoverageSample coverage;
  NameSet recorded;
  /// Sorted digests of the names that a resumed run already had.
  std::vector<std::uint64_t> earlier;
  std::optional<AppendFile> results;
  std::optional<AppendFile> driver_log;

  void begin_folder();
  void resume_folder();
  /// Returns the result's standing, and how many of its kind are unexpected by now.
  std::pair<Standing, Index> take(const Result& result);
  void write_baseline(std::ostream& out);
  ExitCode end(RunOutcome outcome);
};

void Recorder::State::begin_folder() {
  make_output_folder(folder);
  // First, so that a folder with results always says what they are results of.
  write_run_file(folder, info, {});
  results.emplace(folder / results_file);
}

void Recorder::State::resume_folder() {
  const RunFile run = read_run_file(folder);
  require_same_run(folder, run.info, info);
  results.emplace(folder / results_file);
  results->truncate(for_each_result(folder, [&](const Result& result) {
    take(result);
    earlier.push_back(digest_of(result.name));
  }));
  std::ranges::sort(earlier);
  findings.adopt_shrunk_examples(folder);
  effort = run.outcome.effort;
  if (effort.seconds == 0) {
    // A run that was killed could not record its time.
    for_each_result(folder, [&](const Result& result) { effort.seconds += result.seconds; });
  }
  write_run_file(folder, info, {});
  console.print(
      fmt::format("Resuming after {} of {}.\n", recorded.count, counted(info.planned.count, "case")));
}

std::pair<Standing, Index> Recorder::State::take(const Result& result) {
  const Standing standing = baseline.take(result);
  recorded.add(result.name);
  tally.add(result, standing);
  if (!folder.empty()) junit.add(result, standing);
  if (!folder.empty() && info.runs_plugin()) coverage.add(result.name);
  if (result.status == Status::pass) findings.add_pass(result);
  if (standing.is_accepted) return {standing, 0};
  return {standing, is_failure(result.status) ? findings.add_failure(result) : tally.change_count};
}

void Recorder::State::write_baseline(std::ostream& out) {
  baseline.write_accepting(out, info, effort);
  for (const std::string& name : baseline.must_cover()) {
    if (!info.uncovered.contains(name)) coverage.add(name, true);
  }
  for (const std::string& name : coverage.names()) out << must_cover_line(name);
}

ExitCode Recorder::State::end(RunOutcome outcome) {
  outcome.counts = tally.statuses;
  outcome.baseline = baseline.path();
  outcome.effort = effort;
  outcome.effort.seconds += stopwatch.seconds();
  const Report report{info, outcome, tally, findings.list(), run_failures(info, effort, baseline)};
  if (results) {
    results->sync();
    write_findings_file(folder, report.findings);
    junit.write(folder / "junit.xml", report);
    write_html_report(folder / "report.html", report);
    write_file(folder / "baseline.txt", [&](std::ostream& out) { write_baseline(out); });
    // Last, so that a run which says that it finished has all its files.
    write_run_file(folder, info, outcome);
  }
  console.print_summary(report, folder);
  return outcome.code;
}

Recorder::Recorder(const RecorderOptions& options, const RunInfo& info)
    : Recorder(options, info, options.read_baseline(info.command)) {}

Recorder::Recorder(const RecorderOptions& options, RunInfo info, Baseline baseline)
    : state_(new State{options.out, std::move(info), std::move(baseline)}) {
  State& state = *state_;
  state.baseline.require_device(state.info.device);
  state.console.print(describe(state.info.device) + "\n");
  if (!state.info.kernel_dir.empty()) state.console.print("Kernels from " + state.info.kernel_dir + "\n");
  if (state.folder.empty()) return;
  if (options.resume && fs::exists(state.folder / "run.json")) {
    state.resume_folder();
  } else {
    // All that a run leaves if it is killed as it begins.
    if (options.resume) fs::remove(state.folder / "run.json.partial");
    state.begin_folder();
  }
  state.driver_log.emplace(state.folder / driver_log_file);
}

Recorder::~Recorder() = default;

void Recorder::record(const Result& result) {
  const auto [standing, ordinal] = state_->take(result);
  if (state_->results) state_->results->append(to_json_line(result));
  if (!standing.is_accepted) state_->console.print_unexpected(result, standing, ordinal);
  state_->console.show_progress(state_->tally.all);
}

void Recorder::log(std::string_view text) {
  if (state_->driver_log) {
    state_->driver_log->append(text);
  } else {
    state_->console.print(text, stderr);
  }
}

void Recorder::say(std::string_view text) { state_->console.print(text); }

bool Recorder::has_earlier(std::string_view name) const {
  return std::ranges::binary_search(state_->earlier, digest_of(name));
}

const Baseline& Recorder::baseline() const { return state_->baseline; }

const Tally& Recorder::tally() const { return state_->tally; }

Findings& Recorder::findings() { return state_->findings; }

Effort& Recorder::effort() { return state_->effort; }

ExitCode Recorder::finish() {
  RunInfo& info = state_->info;
  if (info.selected.count == 0) info.selected = info.planned = state_->recorded;
  if (state_->recorded != info.planned) {
    return finish_early(ExitCode::could_not_run, "its results are not those of its cases");
  }
  return state_->end(outcome_of(info, state_->tally, run_failures(info, state_->effort, baseline()),
                                !baseline().path().empty()));
}

ExitCode Recorder::finish_early(ExitCode code, const std::string& cause) {
  return state_->end({false, code,
                      fmt::format("The run is unfinished, with {} of {} done: {}.", state_->recorded.count,
                                  counted(state_->info.planned.count, "case"), cause)});
}

}  // namespace opcts::runner
