#pragma once

#include <string>

#include "opcts/runner/bench/measurement.hpp"

namespace opcts::runner::bench {

constexpr const char* timings_file = "bench.jsonl";

/// The ceilings, the method, and the heads of the columns.
std::string heading(const Meter& meter);

/// For people, and for bench.jsonl. Each ends with a newline.
std::string row(const Measurement& measurement, const Ceilings& ceilings);
std::string json_line(const Measurement& measurement, const Ceilings& ceilings);

}  // namespace opcts::runner::bench
