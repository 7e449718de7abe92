#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "opcts/runner/results/baseline.hpp"

namespace opcts::runner {

struct Counts {
  Index passed = 0;
  Index skipped = 0;
  /// Failures that the baseline expects.
  Index known = 0;
  /// Whatever the gate does not accept.
  Index unexpected = 0;

  void add(const Result& result, const Standing& standing);
  Index total() const { return passed + skipped + known + unexpected; }
};

struct OperatorTally {
  std::map<std::string, Counts> by_dtype;
  /// The passing case that came nearest to its bound.
  double tolerance_used = 0;
  std::string nearest_case;
  /// "VARIANT: narrow sums", for each variant that declared less than f32 sums.
  std::set<std::string> declarations;
};

/// A pass or a skip that the baseline does not expect.
struct Change {
  std::string name;
  Status expected;
  Status got;
};

/// What reports need of a run's results, in memory that does not grow with their number.
struct Tally {
  static constexpr std::size_t max_listed = 200;

  std::map<Status, Index> statuses;
  Counts all;
  Canary canary;
  /// Of the cases that answered.
  double slowest_seconds = 0;
  Index unlisted_skips = 0;
  std::map<std::string, OperatorTally> operators;
  std::map<std::string, Index> skip_reasons;
  Index change_count = 0;
  /// The first `max_listed`.
  std::vector<Change> changes;

  void add(const Result& result, const Standing& standing);
};

}  // namespace opcts::runner
