#pragma once

#include <memory>
#include <string>

#include "opcts/runner/command.hpp"
#include "opcts/runner/results/result.hpp"
#include "opcts/runner/results/run_info.hpp"

namespace opcts::runner {

struct RecorderOptions {
  /// Empty to write no files.
  std::string out;
  std::string baseline;

  /// --out and --baseline.
  void declare(Arguments& arguments);
};

/// Turns a command's results into its files, its summary and its exit code.
class Recorder {
 public:
  /// Says which device the run took, and makes the output folder.
  Recorder(const RecorderOptions& options, RunInfo info);
  ~Recorder();

  /// Appends the result, and prints it if it is unexpected.
  void record(const Result& result);
  /// Writes the reports and prints the summary. A run that never gets here reads as unfinished.
  ExitCode finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace opcts::runner
