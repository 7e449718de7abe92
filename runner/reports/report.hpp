#pragma once

#include <string>
#include <vector>

#include "opcts/runner/results/findings.hpp"
#include "opcts/runner/results/run_info.hpp"
#include "opcts/runner/results/tally.hpp"

namespace opcts::runner {

/// What every form of report is made from.
struct Report {
  const RunInfo& info;
  const RunOutcome& outcome;
  const Tally& tally;
  std::vector<Finding> findings;
};

/// UTF-8 with no control characters but newline and tab: safe on a terminal, and legal in XML.
std::string printable(std::string_view text);

/// "1 case", "2 cases".
std::string counted(Index count, std::string_view noun);

/// "9120 pass, 3 fail".
std::string counts_text(const RunOutcome& outcome);

/// "4.2 s, 2171 cases a second, 131 programs built".
std::string effort_text(const RunOutcome& outcome);

/// "the baseline expects Fail".
std::string expectation_text(Status expected);

/// The reason, the driver's last output and the command that reruns it, on lines of their own.
std::string details_of(const Result& result);

}  // namespace opcts::runner
