#pragma once

#include <string>
#include <vector>

#include "opcts/runner/results/findings.hpp"
#include "opcts/runner/results/run_info.hpp"
#include "opcts/runner/results/tally.hpp"

namespace opcts::runner {

/// What fails a run, and is no case's result.
struct RunFailure {
  /// As a test would be named.
  std::string requirement;
  /// One sentence.
  std::string summary;
  std::vector<std::string> details;
};

/// What every form of report is made from.
struct Report {
  const RunInfo& info;
  const RunOutcome& outcome;
  const Tally& tally;
  std::vector<Finding> findings;
  std::vector<RunFailure> run_failures;
};

/// UTF-8 with no control characters but newline and tab: safe on a terminal, and legal in XML.
std::string printable(std::string_view text);

/// "1 case", "2 cases".
std::string counted(Index count, std::string_view noun);

/// "9120 pass, 3 fail".
std::string counts_text(const RunOutcome& outcome);

/// "4.2 s, 2171 cases a second, 131 programs built".
std::string effort_text(const RunOutcome& outcome);

/// "the baseline expects Fail", or "the baseline expects Fail, but not with guard_written".
std::string expectation_text(const Standing& standing);

/// The reason, the driver's last output and the command that reruns it, on lines of their own.
std::string details_of(const Result& result);

}  // namespace opcts::runner
