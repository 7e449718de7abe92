#pragma once

#include <optional>
#include <string>

#include "opcts/fixtures/verdict.hpp"
#include "opcts/runner/results/error_map.hpp"
#include "opcts/runner/results/symptoms.hpp"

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
  /// Every way in which it failed, over all attempts.
  Symptoms fails_with;
  /// For people: what a skip lacks, or what went wrong.
  std::string reason;
  /// The command that runs just this again. Only for what is neither a pass nor a skip.
  std::string rerun;
  Index compared = 0;
  double tolerance_used = 0;
  /// "narrow" or "transformed", where the implementation declared such sums and so got a wider bound.
  std::string sums;
  double seconds = 0;
  int attempts = 1;
  /// The signal that ended the worker, or 0.
  int signal = 0;
  /// The end of what the driver printed before a failure.
  std::string output;
  std::optional<ErrorMap> where;
};

/// Whether the status is neither a pass nor a skip.
inline bool is_failure(Status status) { return status != Status::pass && status != Status::skip; }

/// The quickest case that has passed. When something goes wrong, it tells whether the device still works.
class Canary {
 public:
  void consider(const Result& result) {
    if (result.status != Status::pass || result.compared == 0 || (exists() && result.seconds >= seconds_))
      return;
    name_ = result.name;
    seconds_ = result.seconds;
  }
  bool exists() const { return !name_.empty(); }
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  double seconds_ = 0;
};

/// Everything but `rerun`. A caller with a name of its own sets it afterwards.
Result result_of(const Case& test, const fixtures::Verdict& verdict);

/// One line of JSON, with its newline.
std::string to_json_line(const Result& result);
/// Refuses a line that is not a result.
Result parse_result(std::string_view line);

/// The first `max_bytes` of a longer text, and a mark that it was cut.
std::string clipped(std::string_view text, std::size_t max_bytes);

}  // namespace opcts::runner
