#include "opcts/gpu/streaming/walk.hpp"

#include <algorithm>

namespace opcts::gpu::streaming {
namespace {

bool continues(const Walk::Axis& inner, const Walk::Axis& outer) {
  return std::ranges::equal(inner.steps, outer.steps,
                            [&](Index step, Index next) { return step * inner.extent == next; });
}

// The slowest axis that `repeats` divides with little waste, or else the longest.
std::size_t axis_to_repeat(const std::vector<Walk::Axis>& axes, Index repeats) {
  for (std::size_t i = axes.size(); i-- > 0;) {
    if (round_up(axes[i].extent, repeats) * 4 <= axes[i].extent * 5) return i;
  }
  return std::ranges::max_element(axes, {}, &Walk::Axis::extent) - axes.begin();
}

}  // namespace

Walk::Walk(std::span<const View> views) {
  std::vector<Axis> all;
  for (int axis = 0; axis < views[0].shape.rank(); ++axis) {
    if (views[0].shape[axis] == 1) continue;
    all.push_back({views[0].shape[axis]});
    for (std::size_t i = 0; i < views.size(); ++i) all.back().steps[i] = views[i].strides[axis];
  }
  std::ranges::sort(all, {}, [](const Axis& axis) { return axis.steps[0]; });
  for (const Axis& axis : all) {
    if (!axes.empty() && continues(axes.back(), axis)) {
      axes.back().extent *= axis.extent;
    } else {
      axes.push_back(axis);
    }
  }
  if (axes.empty()) axes.emplace_back();
}

void Walk::add_to(Launch& launch, Index repeats) const {
  const std::size_t repeated = axis_to_repeat(axes, repeats);
  std::vector<Axis> searched = axes;
  const Index step = searched[repeated].extent = ceil_div(axes[repeated].extent, repeats);
  searched.resize(max_rank);
  Index items = 1;
  for (const Axis& axis : searched) items *= axis.extent;
  words(launch, {items, std::ssize(axes)});
  for (const auto& [extent, steps] : searched)
    words(divisors(launch, {extent}), {steps[0], steps[1], steps[2]});
  words(launch, {static_cast<Index>(repeated), axes[repeated].extent, step});
  for (const Index stride : axes[repeated].steps) launch.word(stride * step);
  with_items(launch.define("REPEATS", repeats), items);
}

}  // namespace opcts::gpu::streaming
