#pragma once

#include <memory>
#include <string>

#include "opcts/core/backend.hpp"
#include "opcts/runner/bench/timing.hpp"

namespace opcts::runner::bench {

/// The most that a device does in a second; 0 where that cannot be measured.
struct Ceilings {
  /// Read plus written.
  double copied_bytes = 0;
  /// Multiply-adds in f32, and on the matrix units in f16.
  double fma = 0;
  double mma = 0;
};

/// Times operations in the best way that their back end allows.
class Meter {
 public:
  virtual ~Meter() = default;

  virtual Ceilings ceilings() const = 0;
  /// How it times, for people.
  virtual std::string method() const = 0;
  /// `buffers` have been uploaded, and may be overwritten.
  virtual Timing time(Operation& operation, std::span<const HostBuffer> buffers) = 0;
};

/// Measures the ceilings. `backend` outlives the meter.
std::unique_ptr<Meter> make_meter(Backend& backend, int samples);

}  // namespace opcts::runner::bench
