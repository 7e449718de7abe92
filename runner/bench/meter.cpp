#include "opcts/runner/bench/meter.hpp"

#include <algorithm>
#include <bit>

#include "opcts/gpu/backend.hpp"
#include "opcts/runner/stopwatch.hpp"

namespace opcts::runner::bench {
namespace {

Index floor_to_power_of_two(Index value) { return std::bit_floor(static_cast<std::uint64_t>(value)); }

/// Every sample follows a copy that is larger than any cache, and so starts with none of its data there.
class DriverMeter final : public Meter {
 public:
  DriverMeter(gpu::GpuBackend& backend, int samples)
      : backend_(backend),
        samples_(samples),
        group_size_(floor_to_power_of_two(std::min<Index>(256, backend.target().max_local))) {
    measure_copy();
    ceilings_.fma = arithmetic_rate(launch_of("multiply_add"), 64);
    if (backend.target().has("mma")) ceilings_.mma = arithmetic_rate(launch_of("mma").define("MMA", 1), 512);
  }

  Ceilings ceilings() const override { return ceilings_; }

  std::string method() const override {
    return fmt::format("by the {} clock, with the cache flushed", trusts_driver_ ? "driver's" : "host's");
  }

  Timing time(Operation& operation, std::span<const HostBuffer> /*buffers*/) override {
    return take_samples(samples_, [&] {
      // The launches queue up during the copy, so the host's work between them is not timed.
      if (trusts_driver_) {
        copy_->lead_in();
      } else {
        copy_->timed_run();
      }
      return seconds_of(dynamic_cast<gpu::GpuOperation&>(operation));
    });
  }

 private:
  bool is_gles() const { return backend_.target().api == gpu::Api::gles; }
  gpu::Launch launch_of(const char* entry) const {
    return {is_gles() ? "ceilings.comp" : "ceilings.cl", entry};
  }

  template <class Timed>
  double seconds_of(Timed& timed) const {
    const Stopwatch host;
    const double reported = timed.timed_run();
    return trusts_driver_ ? reported : host.seconds();
  }

  void measure_copy() {
    const DeviceInfo& device = backend_.device();
    Index bytes = std::min(Index{device.is_gpu ? 512 : 128} << 20, device.max_buffer_bytes);
    if (device.memory_bytes != 0) bytes = std::min(bytes, device.memory_bytes / 16);
    bytes = floor_to_power_of_two(bytes);
    // In rows, since GLES allows few groups along one dimension.
    const Index row = std::min(bytes / 16, group_size_ * 1024);
    gpu::Launch launch = launch_of("copy").buffer(0).buffer(1);
    if (is_gles()) launch.define("COPY", 1);
    copy_ = backend_.probe(launch.cover({row, bytes / 16 / row, 1}, {group_size_, 1, 1}),
                           std::array{bytes, bytes});

    // Some drivers' timestamps mean nothing. A copy this long takes most of the time that the host waits.
    const auto share_of_wait = [&] {
      const Stopwatch host;
      const double reported = copy_->timed_run();
      return reported / host.seconds();
    };
    const double share = take_samples(5, share_of_wait).seconds;
    trusts_driver_ = share > 0.01 && share < 1.1;
    ceilings_.copied_bytes = 2.0 * bytes / take_samples(samples_, [&] { return seconds_of(*copy_); }).seconds;
  }

  double arithmetic_rate(gpu::Launch launch, double per_step) {
    constexpr Index steps = 512;
    constexpr Index most_groups = 1 << 15;
    constexpr double long_enough = 4e-3;
    launch.buffer(0).word(steps).real(0.75F);
    for (Index groups = 8;; groups *= 4) {
      const auto probe = backend_.probe(launch.cover({groups * group_size_, 1, 1}, {group_size_, 1, 1}),
                                        std::array{HostBuffer::alignment});
      const double seconds = take_samples(3, [&] { return seconds_of(*probe); }).seconds;
      if (seconds > long_enough || groups == most_groups)
        return per_step * steps * groups * group_size_ / seconds;
    }
  }

  gpu::GpuBackend& backend_;
  int samples_;
  Index group_size_;
  std::unique_ptr<gpu::Probe> copy_;
  bool trusts_driver_ = true;
  Ceilings ceilings_;
};

/// A plug-in can be waited for only by a download, so a sample is a batch of runs, less a download alone.
class HostMeter final : public Meter {
 public:
  explicit HostMeter(int samples) : samples_(samples) {}

  Ceilings ceilings() const override { return {}; }
  std::string method() const override { return "by the host's clock, in batches, with a warm cache"; }

  Timing time(Operation& operation, std::span<const HostBuffer> buffers) override {
    constexpr int most_runs = 1024;
    const Box whole = operation.configuration().window.whole();
    const auto batch = [&](int runs) {
      const Stopwatch host;
      for (int i = 0; i < runs; ++i) operation.run(whole);
      operation.download(buffers);
      return host.seconds();
    };
    batch(1);
    const double download = take_samples(3, [&] { return batch(0); }).seconds;
    int runs = 1;
    while (runs < most_runs && batch(runs) < std::max(10 * download, 1e-3)) runs *= 2;
    return take_samples(samples_, [&] { return std::max(batch(runs) - download, 0.0) / runs; });
  }

 private:
  int samples_;
};

}  // namespace

std::unique_ptr<Meter> make_meter(Backend& backend, int samples) {
  if (auto* driver = dynamic_cast<gpu::GpuBackend*>(&backend))
    return std::make_unique<DriverMeter>(*driver, samples);
  return std::make_unique<HostMeter>(samples);
}

}  // namespace opcts::runner::bench
