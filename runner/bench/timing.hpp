#pragma once

#include <functional>
#include <vector>

namespace opcts::runner::bench {

struct Timing {
  /// The median.
  double seconds = 0;
  /// The standard error of the median, as a share of it.
  double noise = 0;
  int samples = 0;
};

/// There is at least one sample.
Timing summarize(std::vector<double> seconds);

/// Warms up, then takes `most` samples, or as few as three where they take over a second in all.
Timing take_samples(int most, const std::function<double()>& sample);

}  // namespace opcts::runner::bench
