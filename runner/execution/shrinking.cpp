#include "opcts/runner/execution/shrinking.hpp"

#include "opcts/core/operands.hpp"
#include "opcts/fixtures/shrink.hpp"

namespace opcts::runner {
namespace {

constexpr int tries_for_a_flake = 5;
// Long enough to compile a program; a small case then takes milliseconds.
constexpr double min_candidate_seconds = 5;

bool can_run(const Catalog& catalog, const Case& test) {
  const Signature signature = test.signature();
  return !catalog.objection(test, signature, operands_of(test, signature));
}

/// The result of `name`, if it fails as `example` did.
std::optional<Result> failure_like(const Result& example, const std::string& name, Executor& executor) {
  const bool is_flake = example.status == Status::flake;
  const double seconds =
      min_candidate_seconds + (example.status == Status::timeout ? 0 : 4 * example.seconds);
  for (int tries = is_flake ? tries_for_a_flake : 1; tries > 0; --tries) {
    Result result = executor.run_alone(name, {.seconds = seconds}).result;
    if (is_flake && is_failure(result.status)) result.status = Status::flake;
    if (FindingKey::of(result) == FindingKey::of(example)) return result;
  }
  return std::nullopt;
}

}  // namespace

void shrink_findings(Executor& executor, Findings& findings, const Catalog& catalog, const RunPolicy& policy,
                     double seconds) {
  const std::vector<Finding> all = findings.list();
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
      std::optional<Result> failure = failure_like(example, candidate.name(), executor);
      if (!failure) return fixtures::Trial::differs;
      failure->rerun = policy.rerun(failure->name);
      findings.replace_example(*failure, example.name);
      return fixtures::Trial::still_fails;
    });
  }
}

}  // namespace opcts::runner
