#include "opcts/runner/results/recorder.hpp"

#include <fstream>
#include <map>

#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/files.hpp"

namespace opcts::runner {

void RecorderOptions::declare(Arguments& arguments) { declare_out(arguments, out); }

struct Recorder::State {
  RunInfo info;
  std::ofstream results;
  std::map<Status, Index> counts;
};

Recorder::Recorder(const RecorderOptions& options, RunInfo info)
    : state_(std::make_unique<State>(std::move(info))) {
  fmt::print("Device: {}\n", state_->info.device.name);
  if (options.out.empty()) return;
  make_output_folder(options.out);
  state_->results.open(options.out + "/results.jsonl");
}

Recorder::~Recorder() = default;

void Recorder::record(const Result& result) {
  ++state_->counts[result.status];
  if (state_->results.is_open()) state_->results << to_json_line(result) << std::flush;
  if (!is_failure(result.status)) return;
  fmt::print("{} {}\n{}\nrerun: {}\n", to_string(result.status), result.name, result.reason, result.rerun);
}

ExitCode Recorder::finish() {
  ExitCode code = ExitCode::as_expected;
  for (const auto& [status, count] : state_->counts) {
    fmt::print("{} {}\n", count, to_string(status));
    if (is_failure(status)) code = ExitCode::failed;
  }
  return code;
}

}  // namespace opcts::runner
