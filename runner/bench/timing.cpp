#include "opcts/runner/bench/timing.hpp"

#include <algorithm>
#include <cmath>

#include "opcts/runner/stopwatch.hpp"

namespace opcts::runner::bench {
namespace {

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

Timing summarize(std::vector<double> seconds) {
  // For normal noise, σ is 1.4826 median deviations, and a median's standard error 1.2533·σ/√n.
  constexpr double error_per_deviation = 1.4826 * 1.2533;
  const double median = median_of(seconds);
  for (double& value : seconds) value = std::abs(value - median);
  const double error = error_per_deviation * median_of(seconds) / std::sqrt(seconds.size());
  return {median, median > 0 ? error / median : 0, static_cast<int>(seconds.size())};
}

Timing take_samples(int most, const std::function<double()>& sample) {
  sample();
  std::vector<double> seconds;
  const Stopwatch spent;
  while (std::ssize(seconds) < most && (seconds.size() < 3 || spent.seconds() < 1))
    seconds.push_back(sample());
  return summarize(std::move(seconds));
}

}  // namespace opcts::runner::bench
