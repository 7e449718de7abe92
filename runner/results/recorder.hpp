#pragma once

#include <memory>
#include <string>

#include "opcts/runner/command.hpp"
#include "opcts/runner/results/result.hpp"
#include "opcts/runner/results/run_info.hpp"

namespace opcts::runner {

class Baseline;
class Findings;
struct Tally;

struct RecorderOptions {
  /// Empty to write no files.
  std::string out;
  std::string baseline;
  /// Takes up the results that `out` already holds.
  bool resume = false;

  /// --out and --baseline.
  void declare(Arguments& arguments);
  /// The baseline for a command's results.
  Baseline read_baseline(const std::string& command) const;
};

/// Turns a command's results into its files, its summary and its exit code.
class Recorder {
 public:
  /// Says which device the run took, and makes the output folder.
  Recorder(const RecorderOptions& options, const RunInfo& info);
  /// For a command that has already read the baseline.
  Recorder(const RecorderOptions& options, RunInfo info, Baseline baseline);
  ~Recorder();

  /// Appends the result, and prints it if it is unexpected.
  void record(const Result& result);
  /// Keeps what a driver printed: in driver.log, or else on standard error.
  void log(std::string_view text);
  /// Prints on standard output, clear of the progress line.
  void say(std::string_view text);

  /// Whether a resumed run already had a result for this name.
  bool has_earlier(std::string_view name) const;
  const Baseline& baseline() const;
  const Tally& tally() const;
  Findings& findings();
  /// What the caller adds to it goes into run.json. The recorder counts the seconds.
  Effort& effort();

  /// Writes the reports and prints the summary. A run that never gets here reads as unfinished.
  ExitCode finish();
  /// The same for a run that ends before its last case. `code` is not `as_expected`.
  ExitCode finish_early(ExitCode code, const std::string& cause);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace opcts::runner
