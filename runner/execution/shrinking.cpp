#include "opcts/runner/execution/shrinking.hpp"

#include "opcts/core/operands.hpp"
#include "opcts/fixtures/shrink.hpp"
#include "opcts/runner/results/tally.hpp"

namespace opcts::runner {
namespace {

constexpr int tries_for_a_flake = 5;
// A candidate need not wait for the whole timeout, only for much longer than any case that answered took.
constexpr double min_candidate_seconds = 5;

bool can_run(const Catalog& catalog, const Case& test) {
  const Signature signature = test.signature();
  return !catalog.objection(test, signature, operands_of(test, signature));
}

/// The result of `name`, if it fails as `example` did.
std::optional<Result> failure_like(const Result& example, const std::string& name, Executor& executor,
                                   double seconds) {
  const bool is_flake = example.status == Status::flake;

  for (int tries = is_flake ? tries_for_a_flake : 1; tries > 0; --tries) {
    Result result = executor.run_alone(name, {.seconds = seconds}).result;
    if (is_flake && is_failure(result.status)) result.status = Status::flake;
    if (FindingKey::of(result) == FindingKey::of(example)) return result;
  }
  return std::nullopt;
}

}  // namespace

void shrink_findings(Executor& executor, Recorder& recorder, const Catalog& catalog, const RunPolicy& policy,
                     double seconds) {
  if (seconds == 0) return;
  Findings& findings = recorder.findings();
  const std::vector<Finding> all = findings.list();
  if (!all.empty()) recorder.say(fmt::format("Shrinking, for at most {:g} s.\n", seconds));
  const double candidate_seconds = min_candidate_seconds + 2 * recorder.tally().slowest_seconds;
  const Stopwatch stopwatch;
  for (std::size_t i = 0; i < all.size() && stopwatch.seconds() < seconds; ++i) {
    if (!all[i].shrunk_from.empty()) continue;
    const Result& example = all[i].example;
    // Most findings need far less than an even share, so each may take twice that.
    const double left = seconds - stopwatch.seconds();
    const double deadline =
        std::min(seconds, stopwatch.seconds() + 2 * left / static_cast<double>(all.size() - i));
    fixtures::shrink(Case::parse(example.name), [&](const Case& candidate) {
      if (stopwatch.seconds() > deadline) return fixtures::Trial::out_of_budget;
      if (!can_run(catalog, candidate)) return fixtures::Trial::differs;
      std::optional<Result> failure = failure_like(example, candidate.name(), executor, candidate_seconds);
      if (!failure) return fixtures::Trial::differs;
      failure->rerun = policy.rerun(failure->name);
      findings.replace_example(*failure, example.name);
      return fixtures::Trial::still_fails;
    });
  }
}

}  // namespace opcts::runner
