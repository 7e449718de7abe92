#pragma once

#include <future>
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

/// A case, and the data that it is timed on.
struct Prepared {
  Case test;
  std::future<std::vector<Tensor>> inputs;
};

/// Prepares the first few of `names`, and at least one. Making data takes far longer than timing it, so each
/// has a thread, and all of those have ended before anything is timed.
std::vector<Prepared> prepare_some(std::span<const std::string> names, std::uint64_t seed);

/// Judges the case if asked to, and times it unless it is wrong.
Measurement measure(Backend& backend, Meter& meter, Prepared prepared, std::uint64_t seed, bool judges);

}  // namespace opcts::runner::bench
