#pragma once

#include <deque>
#include <functional>
#include <map>

#include "opcts/runner/execution/executor.hpp"
#include "opcts/runner/results/findings.hpp"
#include "opcts/runner/stopwatch.hpp"

namespace opcts::runner {

struct RunPolicy {
  int retries = 2;
  Timeout timeout;
  bool stops_at_first_failure = false;
  /// The command that runs one case again.
  std::function<std::string(const std::string& name)> rerun;
};

/// Runs a queue's cases and records them. A failure is held until it has been run again, with nothing else on
/// the device, to tell a fault from a flake and a killer from its bystanders.
class Supervisor {
 public:
  Supervisor(Executor& executor, Recorder& recorder, RunPolicy policy)
      : executor_(executor), recorder_(recorder), policy_(std::move(policy)) {}

  /// Returns early after the first failure, if the policy says so. Throws RunStopped, once it has recorded
  /// what it held.
  void run(CaseQueue& queue);

 private:
  struct Suspect {
    Attempt first;
    /// The last retry.
    std::optional<Attempt> again;
  };

  bool take(Attempt attempt);
  /// Runs each case of the first spoiled batch by itself.
  void single_out();
  bool is_worth_retrying(const Attempt& attempt) const;
  bool has_time_to_retry() const;
  void retry(Suspect& suspect);
  void retry_suspects();
  void record_suspects();
  void record(Result result);
  void require_a_survivor() const;

  Executor& executor_;
  Recorder& recorder_;
  RunPolicy policy_;
  /// Those that died or had an error, each as one attempt with its company.
  std::deque<Attempt> spoiled_batches_;
  std::vector<Suspect> suspects_;
  /// How many failures of each kind in a row have come back on every retry.
  std::map<FindingKey, int> confirmed_;
  Stopwatch since_start_;
  double retry_seconds_ = 0;
  Index deaths_ = 0;
  bool has_survivor_ = false;
};

}  // namespace opcts::runner
