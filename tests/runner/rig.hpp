#pragma once

#include <functional>

#include "opcts/runner/results/result.hpp"
#include "opcts/runner/results/run_info.hpp"
#include "support/checks.hpp"
#include "support/program.hpp"

namespace opcts::testing {

using runner::Result;
using runner::Status;
using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

/// A small case of one program, which the fault layer can pick by `argument=WIDTH`. Use a prime above 100.
std::string shuffle_case(Index width);
/// The width of the case that most tests make a fault strike.
constexpr Index struck_width = 211;

/// A workspace with an OpenCL device that can be made to misbehave.
class Rig : public Workspace {
 public:
  /// cases.txt lists `healthy` cases, and in their middle `struck`.
  explicit Rig(const std::string& faults = "", Index healthy = 6);

  const std::string struck = shuffle_case(struck_width);
  /// How many cases.txt lists.
  const Index cases;

  /// As tests/layer/layer.hpp describes them.
  void set_faults(const std::string& faults);
  /// Puts a copy of a kernel file, with one piece of text replaced, into the folder "kernels".
  void edit_kernel(const std::string& file, const std::string& from, const std::string& to) const;

  /// Runs cases.txt with one worker and no shrinking, unless `more` says otherwise.
  Words run_command(const std::string& out, const Words& more = {}) const;
  Outcome run(const std::string& out, const Words& more = {}) const {
    return execute(run_command(out, more));
  }

  /// By case. Fails the test if a case is there twice.
  std::map<std::string, Result> results(const std::string& out) const;
  runner::RunOutcome outcome(const std::string& out) const {
    return runner::read_run_file(path(out)).outcome;
  }
  /// Fails the test unless every case passed but `struck`, and returns that one.
  Result only_struck_failed(const std::string& out) const;

  /// Waits for the `hang` fault, and returns the process that it holds.
  pid_t wait_for_hang() const;
};

/// Fails the test if `holds` is not true within a minute.
void wait_until(const std::function<bool()>& holds);

}  // namespace opcts::testing
