#pragma once

#include <optional>
#include <string>

#include "opcts/fixtures/verdict.hpp"
#include "opcts/runner/bench/meter.hpp"

namespace opcts::runner::bench {

/// What came of one case.
struct Measurement {
  std::string name;
  /// Empty if configure did not succeed.
  std::string variant;
  fixtures::Status status = fixtures::Status::pass;
  bool is_judged = false;
  /// Why it has no time.
  std::string reason;
  bool device_error = false;
  std::optional<Timing> timing;
  /// Every input and output, once.
  double bytes = 0;
  double operations = 0;
  /// Whether the matrix units take its dtype.
  bool suits_mma = false;
};

/// Judges the case if asked to, and times it unless it is wrong.
Measurement measure(Backend& backend, Meter& meter, const Case& test, std::uint64_t seed, bool judges);

}  // namespace opcts::runner::bench
