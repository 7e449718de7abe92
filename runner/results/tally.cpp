#include "opcts/runner/results/tally.hpp"

namespace opcts::runner {

void Counts::add(const Result& result, const Standing& standing) {
  if (!standing.is_accepted) {
    ++unexpected;
  } else if (is_failure(result.status)) {
    ++known;
  } else {
    ++(result.status == Status::skip ? skipped : passed);
  }
}

void Tally::add(const Result& result, const Standing& standing) {
  ++statuses[result.status];
  all.add(result, standing);
  canary.consider(result);
  if (result.status != Status::timeout && result.status != Status::flake)
    slowest_seconds = std::max(slowest_seconds, result.seconds);
  OperatorTally& op = operators[result.op];
  op.by_dtype[result.dtype].add(result, standing);
  if (!result.sums.empty()) op.declarations.insert(fmt::format("{}: {} sums", result.variant, result.sums));
  if (result.status == Status::pass && result.tolerance_used > op.tolerance_used) {
    op.tolerance_used = result.tolerance_used;
    op.nearest_case = result.name;
  }
  if (result.status == Status::skip) {
    if (standing.expected != Status::skip) ++unlisted_skips;
    const std::string& reason = result.symptom.empty() ? result.reason : result.symptom;
    const bool has_room = skip_reasons.size() < max_listed || skip_reasons.contains(reason);
    ++skip_reasons[has_room ? reason : "other reasons"];
  }
  if (!standing.is_accepted && !is_failure(result.status)) {
    ++change_count;
    if (changes.size() < max_listed) changes.push_back({result.name, standing.expected, result.status});
  }
}

}  // namespace opcts::runner
