#include "opcts/runner/execution/supervisor.hpp"

#include <algorithm>

#include "opcts/runner/execution/signals.hpp"
#include "opcts/runner/results/tally.hpp"

namespace opcts::runner {
namespace {

/// Leaves the executor at once, without waiting for the cases under way.
struct FirstFailure {};

/// Once this many failures of a kind have come back every time, the next are believed without a retry.
int confirmations_needed(const Attempt& attempt) {
  if (attempt.result.status == Status::timeout) return 2;
  return attempt.is_fatal ? 4 : 10;
}

/// One case can stall a device or have it reset, and so end another's worker. It cannot send that a signal.
bool may_be_bystander(const Attempt& attempt) {
  return attempt.is_fatal && attempt.result.status != Status::crash;
}

/// It happened, so some case must carry it: the one that the worker was dealing with.
Attempt blamed_for_batch(Attempt lost, std::string_view finding) {
  lost.result.reason +=
      fmt::format("\nit ran in a batch of {} cases, and {}", lost.company.size() + 1, finding);
  lost.company.clear();
  return lost;
}

}  // namespace

void Supervisor::run(CaseQueue& queue) {
  try {
    while (!queue.empty()) {
      executor_.run(queue, [this](Attempt attempt) { return take(std::move(attempt)); });
      while (!spoiled_batches_.empty()) single_out();
      retry_suspects();
      record_suspects();
      if (!queue.empty()) require_a_survivor();
    }
  } catch (const FirstFailure&) {
    return;
  } catch (const RunStopped&) {
    for (Attempt& lost : spoiled_batches_) {
      suspects_.push_back(
          {blamed_for_batch(std::move(lost), "any of them may be the cause, which --batch 1 would tell")});
    }
    // A scheduler may send its signal to the workers too, and that is no fault of their cases.
    std::erase_if(suspects_,
                  [](const Suspect& suspect) { return is_stop_signal(suspect.first.result.signal); });
    record_suspects();
    throw;
  }
}

bool Supervisor::take(Attempt attempt) {
  if (!attempt.company.empty()) {
    spoiled_batches_.push_back(std::move(attempt));
    return false;
  }
  deaths_ += attempt.is_fatal ? 1 : 0;
  has_survivor_ |= !attempt.is_fatal && attempt.result.status != Status::skip;
  if (policy_.stops_at_first_failure) {
    record(std::move(attempt.result));
    if (recorder_.tally().all.unexpected > 0) throw FirstFailure();
  } else if (attempt.is_fatal || is_worth_retrying(attempt)) {
    suspects_.push_back({std::move(attempt)});
  } else {
    record(std::move(attempt.result));
  }
  return suspects_.empty() && spoiled_batches_.empty();
}

void Supervisor::single_out() {
  // It stays in the list for as long as nothing explains it, in case the run stops.
  const Attempt lost = spoiled_batches_.front();
  bool has_recurred = false;
  double seconds = 0;
  const auto run_alone = [&](const std::string& name) {
    Attempt attempt = executor_.run_alone(name, {lost.worker});
    seconds += attempt.result.seconds;
    if (!has_recurred && (attempt.is_fatal || attempt.result.symptom == lost.result.symptom)) {
      has_recurred = true;
      spoiled_batches_.pop_front();
    }
    return attempt;
  };
  const Attempt own = run_alone(lost.result.name);
  const bool is_guilty = has_recurred;
  if (is_guilty) take(own);
  for (const std::string& name : lost.company) take(run_alone(name));
  if (is_guilty) return;
  if (!has_recurred) spoiled_batches_.pop_front();
  const bool was_only_slow = lost.result.status == Status::timeout && 2 * seconds > policy_.timeout.least();
  take(has_recurred || was_only_slow ? own : blamed_for_batch(lost, "none of them did that alone"));
}

bool Supervisor::has_time_to_retry() const {
  constexpr double share_of_the_run = 0.25;
  return retry_seconds_ <
         std::max(60.0, 3 * policy_.timeout.least()) + share_of_the_run * since_start_.seconds();
}

bool Supervisor::is_worth_retrying(const Attempt& attempt) const {
  const Result& result = attempt.result;
  if (!is_failure(result.status) || policy_.retries == 0 || !has_time_to_retry()) return false;
  const auto confirmed = confirmed_.find(FindingKey::of(result));
  if (confirmed != confirmed_.end() && confirmed->second >= confirmations_needed(attempt)) return false;
  const Standing standing = recorder_.baseline().standing_of(result);
  return !standing.is_accepted || standing.expected != result.status;
}

void Supervisor::retry(Suspect& suspect) {
  Result& first = suspect.first.result;
  const bool is_new_kind = !confirmed_.contains(FindingKey::of(first));
  const int retries = first.status == Status::timeout ? 1 : policy_.retries;
  const Stopwatch stopwatch;
  for (int retry = 1; retry <= retries; ++retry) {
    // An earlier case may have spoiled the worker without a word, and then every later case would fail in it.
    const bool is_fresh = is_new_kind && retry == retries && !suspect.first.is_fatal;
    suspect.again = executor_.run_alone(first.name, {suspect.first.worker, is_fresh});
    ++first.attempts;
    if (const Symptoms more = suspect.again->result.fails_with.beyond(first.fails_with); !more.empty()) {
      first.reason += fmt::format("\nattempt {} failed with {}", first.attempts, more.text());
      first.fails_with |= more;
    }
    if (suspect.again->result.status == Status::pass) break;
  }
  retry_seconds_ += stopwatch.seconds();
  int& confirmed = confirmed_[FindingKey::of(first)];
  confirmed = suspect.again && suspect.again->result.status == Status::pass ? 0 : confirmed + 1;
}

void Supervisor::retry_suspects() {
  const bool died_together =
      std::ranges::count_if(suspects_, [](const Suspect& it) { return it.first.is_fatal; }) > 1;
  for (Suspect& suspect : suspects_) {
    // With no survivor so far there is no bystander to clear, only a device on which everything dies.
    const bool needs_clearing = died_together && may_be_bystander(suspect.first) && has_survivor_ &&
                                policy_.retries > 0 && has_time_to_retry();
    if (needs_clearing || is_worth_retrying(suspect.first)) retry(suspect);
  }
}

void Supervisor::record_suspects() {
  const auto killer = std::ranges::find_if(suspects_, [](const Suspect& suspect) {
    return suspect.first.is_fatal && (!suspect.again || suspect.again->is_fatal);
  });
  for (const Suspect& suspect : suspects_) {
    Result result = suspect.first.result;
    if (suspect.again && !suspect.again->is_fatal && killer != suspects_.end() &&
        may_be_bystander(suspect.first)) {
      const std::string note = fmt::format("its first attempt ended ({}) while {} was on the device",
                                           result.symptom, killer->first.result.name);
      result = suspect.again->result;
      result.attempts = suspect.first.result.attempts;
      result.reason += (result.reason.empty() ? "" : "\n") + note;
    } else if (suspect.again && suspect.again->result.status == Status::pass) {
      result.reason += fmt::format("\nthat was attempt 1, a {}; attempt {} passed", to_string(result.status),
                                   result.attempts);
      result.status = Status::flake;
    }
    record(std::move(result));
  }
  suspects_.clear();
}

void Supervisor::record(Result result) {
  if (is_failure(result.status)) result.rerun = policy_.rerun(result.name);
  recorder_.record(result);
}

// With a case that has passed, the workers can test the device. Without one, this is the only sign.
void Supervisor::require_a_survivor() const {
  constexpr Index max_deaths = 64;
  const bool is_hopeless = !has_survivor_ && !recorder_.tally().canary.exists() && deaths_ >= max_deaths &&
                           since_start_.seconds() > 2 * policy_.timeout.least();
  if (is_hopeless) {
    throw RunStopped(fmt::format(
        "the device stays dead (all {} cases so far crashed, hung or lost the context)", deaths_));
  }
}

}  // namespace opcts::runner
