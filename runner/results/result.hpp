#pragma once

#include <string>

#include "opcts/fixtures/verdict.hpp"

namespace opcts::runner {

using fixtures::Status;

/// One line of results.jsonl.
struct Result {
  /// A case name, or the name of a stored vector.
  std::string name;
  Status status = Status::pass;
  /// The row and column of the report's matrix. Empty where they are not known.
  std::string op;
  std::string dtype;
  /// The variant that ran.
  std::string variant;
  /// A few words that failures with one cause share: the check, the signal or the error code.
  std::string symptom;
  /// For people: what a skip lacks, or what went wrong.
  std::string reason;
  /// The command that runs just this again. Only for what is neither a pass nor a skip.
  std::string rerun;
  Index compared = 0;
  double tolerance_used = 0;
};

/// Whether the status is neither a pass nor a skip.
inline bool is_failure(Status status) { return status != Status::pass && status != Status::skip; }

/// Everything but `rerun`. A caller with a name of its own sets it afterwards.
Result result_of(const Case& test, const fixtures::Verdict& verdict);

/// One line of JSON, with its newline.
std::string to_json_line(const Result& result);

}  // namespace opcts::runner
