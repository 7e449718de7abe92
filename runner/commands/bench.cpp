#include <cstdio>
#include <set>

#include "opcts/runner/bench/layers.hpp"
#include "opcts/runner/bench/output.hpp"
#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/device.hpp"
#include "opcts/runner/files.hpp"
#include "opcts/runner/reports/report.hpp"
#include "opcts/runner/results/append_file.hpp"
#include "opcts/runner/results/run_info.hpp"
#include "opcts/runner/selection.hpp"

namespace opcts::runner {
namespace {

using fixtures::Status;

void conclude(RunOutcome& outcome, bool judged) {
  const auto count = [&](Status status) {
    return outcome.counts.contains(status) ? outcome.counts.at(status) : 0;
  };
  const Index failed = outcome.cases() - count(Status::pass) - count(Status::skip);
  outcome.is_finished = true;
  outcome.summary = fmt::format("{} timed{}, {} failed, {} skipped.", count(Status::pass),
                                judged ? "" : " without being judged", failed, count(Status::skip));
  outcome.code = count(Status::pass) > 0 ? ExitCode::as_expected : ExitCode::could_not_run;
  if (failed > 0) outcome.code = ExitCode::failed;
}

class Bench : public Command {
 public:
  std::string summary() const override {
    return "Times kernels: named cases, or the network layers that filters pick (a level's, with --level)";
  }

  void declare(Arguments& arguments) override {
    selection_.declare(arguments);
    device_.declare(arguments);
    declare_seed(arguments, seed_);
    declare_out(arguments, out_);
    arguments.option("--samples", "N", "for each case; fewer if they take over a second (default 25)",
                     samples_, 3, 10000);
    arguments.flag("--no-judge", "times cases without first checking that their results are right",
                   skips_judging_);
  }

  ExitCode run() override {
    const Selection selection(selection_);
    backend_ = device_.open();
    const std::vector<std::string> names = list_cases(selection);
    const RunInfo info = describe_run(names);
    RunOutcome outcome;
    std::optional<AppendFile> timings;
    if (!out_.empty()) {
      make_output_folder(out_);
      write_run_file(out_, info, outcome);
      timings.emplace(std::filesystem::path(out_) / bench::timings_file);
    }

    const Stopwatch stopwatch;
    meter_ = bench::make_meter(*backend_, samples_);
    fmt::print("{}\n{}", printable(describe(info.device)), bench::heading(*meter_));
    const bench::Ceilings ceilings = meter_->ceilings();
    while (outcome.cases() < std::ssize(names)) {
      for (bench::Prepared& prepared :
           bench::prepare_some(std::span(names).subspan(outcome.cases()), seed_)) {
        const bench::Measurement measured =
            bench::measure(*backend_, *meter_, std::move(prepared), seed_, !skips_judging_);
        ++outcome.counts[measured.status];
        fmt::print("{}", bench::row(measured, ceilings));
        std::fflush(stdout);
        if (timings) timings->append(bench::json_line(measured, ceilings));
        if (measured.device_error) reopen_device();
      }
    }

    outcome.effort = {stopwatch.seconds(), programs_built(*backend_)};
    conclude(outcome, !skips_judging_);
    if (timings) write_run_file(out_, info, outcome);
    fmt::print("\n{}\n", outcome.summary);
    if (outcome.code == ExitCode::could_not_run) refuse("the device could run none of the cases");
    return outcome.code;
  }

 private:
  std::vector<std::string> list_cases(const Selection& selection) const {
    const Catalog& catalog = device_.catalog(backend_->device().api);
    std::vector<std::string> names;
    std::set<std::string> seen;
    const auto add = [&](const Case& test) {
      if (seen.insert(test.name()).second) names.push_back(test.name());
    };
    if (selection_.is_level_chosen || !selection_.model.empty()) {
      selection.for_each(catalog, add);
      return names;
    }
    for (const std::string& name : selection.names()) {
      require_runnable(catalog, Case::parse(name));
      add(Case::parse(name));
    }
    for (const Filter& filter : selection.filters()) {
      const std::vector<Case> layers = bench::matching_layers(filter, catalog);
      if (layers.empty())
        refuse("'{}' matches no network layer; with --level it picks from that level", filter.text());
      for (const Case& layer : layers) add(layer);
    }
    return names;
  }

  RunInfo describe_run(const std::vector<std::string>& names) const {
    RunInfo info{.command = "bench",
                 .device = backend_->device(),
                 .seed = seed_,
                 .kernel_dir = device_.kernel_dir,
                 .kernel_digest = device_.kernel_digest(),
                 .selection = selection_.text()};
    for (const std::string& name : names) info.selected.add(name);
    info.planned = info.selected;
    return info;
  }

  // After an error the context may be lost.
  void reopen_device() {
    meter_.reset();
    backend_.reset();
    backend_ = device_.open();
    meter_ = bench::make_meter(*backend_, samples_);
  }

  SelectionOptions selection_;
  DeviceOptions device_;
  std::uint64_t seed_ = default_seed;
  std::string out_;
  int samples_ = 25;
  bool skips_judging_ = false;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<bench::Meter> meter_;
};

}  // namespace

void add_bench(Registry<CommandPointer>& registry) { registry.add("bench", std::make_unique<Bench>()); }

}  // namespace opcts::runner
