#include "opcts/core/ops/pool.hpp"

#include <algorithm>
#include <numeric>

#include "opcts/gpu/elementwise_launch.hpp"
#include "opcts/gpu/streaming/pixels.hpp"

namespace opcts::gpu {
namespace {

constexpr int slots = 4;

// `kernel` with what pool_window.h needs.
Portable over_windows(const Job& job, const std::string& kernel, const Box& part, const View& src,
                      const View& dst) {
  const std::vector<SlidingAxis> windows = AvgPool::from(job.test).windows;
  const int leading = max_rank - part.rank();
  const Dims zeros = Dims::filled(slots, 0);
  const Dims ones = Dims::filled(slots, 1);
  Dims channel_stride = Dims::filled(max_rank, 0);
  for (int axis = 0; axis < part.rank(); ++axis) channel_stride[leading + axis] = src.strides[axis];
  Dims slot_axis = zeros, stride = zeros, before = zeros, after = zeros, pitch = zeros, tap_pitch = zeros;
  Dims extent = ones, taps = ones, dilation = ones;
  // Axes with one tap take the first slots, so that the innermost loop has work to do.
  std::vector<int> order(windows.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(), [&](int i) { return windows[i].kernel == 1; });
  int slot = slots - static_cast<int>(windows.size());
  for (const int i : order) {
    const SlidingAxis& window = windows[i];
    const int axis = first_spatial_axis(job.inputs[0].info) + i;
    slot_axis[slot] = leading + axis;
    extent[slot] = src.shape[axis];
    pitch[slot] = std::exchange(channel_stride[leading + axis], 0);
    tap_pitch[slot] = pitch[slot] * window.dilation;
    taps[slot] = window.kernel;
    stride[slot] = window.stride;
    dilation[slot] = window.dilation;
    before[slot] = window.before;
    after[slot] = window.after;
    ++slot;
  }
  return Portable(job, kernel, part, Axes::any_rank)
      .in("src", src)
      .out("dst", dst)
      .indices("channel_stride", channel_stride)
      .indices("slot_axis", slot_axis)
      .indices("extent", extent)
      .indices("pitch", pitch)
      .indices("tap_pitch", tap_pitch)
      .indices("taps", taps)
      .indices("stride", stride)
      .indices("dilation", dilation)
      .indices("before", before)
      .indices("after", after)
      .loop_turns(taps[0] * taps[1] * taps[2] * (repeat_turns(taps[3]) + 1) + 4 * (max_rank + 1));
}

Launches mean(const Job& job, const Box& part) {
  return {over_windows(job, "avg_pool", part, job.input(), job.output())
              .index("count_pad", AvgPool::from(job.test).count_pad ? 1 : 0)};
}

Objection pixels_objection(const Case& test, const Signature& /*signature*/) {
  return streaming::is_f32_or_f16(test.dtype()) && test.is_default("dilation")
             ? ""
             : "needs f32 or f16, and no dilation";
}

Launches mean_of_pixels(const Job& job, const Box& part) {
  const AvgPool params = AvgPool::from(job.test);
  Launch launch = streaming::over_pixels(job, "avg_pool_pixels", job.input(), part, 4);
  for (const int axis : {0, 1}) {
    const SlidingAxis& window = params.windows[axis];
    const Index extent = job.input().nchw().shape[2 + axis];
    streaming::words(launch,
                     {window.kernel, window.stride, window.before, params.count_pad ? -window.before : 0,
                      params.count_pad ? extent + window.after : extent});
  }
  return {launch};
}

Launches maximum(const Job& job, const Box& part) {
  return {with_order(over_windows(job, "global_max_pool", part, job.input().bits(), job.output().bits()),
                     job.test.dtype())};
}

}  // namespace

void add_pool(Registry<Variant>& registry) {
  add_variant(registry, {.op = "avg_pool", .takes_half = true, .launches = mean});
  streaming::add_pixels_variant(
      registry, {.op = "avg_pool", .objection = pixels_objection, .launches = mean_of_pixels});
  add_variant(registry, {.op = "global_avg_pool", .takes_half = true, .launches = mean});
  add_variant(registry, {.op = "global_max_pool", .launches = maximum});
}

}  // namespace opcts::gpu
