#pragma once

#include "opcts/core/sliding.hpp"

// Pooling over any number of spatial axes: those after N and C, or H and W in nhwc.
namespace opcts {

/// The first spatial axis, in the order of the shape. There are rank − 2 of them. Refuses a rank below 3.
int first_spatial_axis(const TensorInfo& input);

struct AvgPool {
  /// One for each spatial axis.
  std::vector<SlidingAxis> windows;
  bool ceil = false;
  /// Whether the taps in the pad count towards the divisor.
  bool count_pad = false;

  static AvgPool from(const Case& test);
  /// One window that covers each channel. Refuses a channel with no element.
  static AvgPool global(const TensorInfo& input);
  TensorInfo output(const TensorInfo& input) const;
  /// The most elements of `input` in one window.
  Index most_taps(const TensorInfo& input) const;
};

}  // namespace opcts
