#pragma once

#include <string_view>
#include <vector>

#include "opcts/core/case.hpp"
#include "opcts/core/valid_region.hpp"

namespace opcts {

/// A sliding window along one axis.
struct SlidingAxis {
  Index kernel;
  Index stride;
  Index dilation;
  Index before;
  Index after;

  Index span() const { return dilation * (kernel - 1) + 1; }
  /// Where a window's tap falls. Outside [0, extent) it is in the pad.
  Index tap_position(Index window, Index tap) const { return window * stride + tap * dilation - before; }
  /// How many windows fit; refuses none. `ceil` rounds up, less a last window that starts beyond the input.
  Index positions(Index extent, bool ceil = false) const;
  /// The extent that exactly `windows` windows cover, less the pads.
  Index covered_extent(Index windows) const;

  /// What one window reads of an axis of `extent`, whose valid part is [valid_begin, valid_end).
  Reads window_reads(Index window, Index extent, Index valid_begin, Index valid_end) const;
  /// What the windows that cover `position` are, when those in [valid_begin, valid_end) of `windows` are
  /// valid.
  Reads covering_windows(Index position, Index windows, Index valid_begin, Index valid_end) const;
};

/// A sliding window over height and width.
struct Sliding {
  Size2 kernel{1, 1};
  Size2 stride{1, 1};
  Border pad;
  Size2 dilation{1, 1};

  /// From the keys of these names; one that the operator lacks keeps its default.
  static Sliding from(const Case& test);
  /// The keys named in `wanted`, out of kernel, stride, pad and dilation.
  static std::vector<Key> keys(std::initializer_list<std::string_view> wanted, std::vector<Key> further = {});

  SlidingAxis rows() const { return {kernel.h, stride.h, dilation.h, pad.top, pad.bottom}; }
  SlidingAxis columns() const { return {kernel.w, stride.w, dilation.w, pad.left, pad.right}; }
  /// Rows for axis 2 of N, C, H, W, and columns for axis 3.
  SlidingAxis along(int axis) const { return axis == 2 ? rows() : columns(); }
  Index taps() const { return kernel.h * kernel.w; }
  /// The most taps, of all windows together, that fall on one position.
  Index most_covering_taps() const;

  /// Refuses values outside the keys' ranges, for callers that fill the struct themselves.
  void validate() const;
};

namespace rules {
constexpr std::string_view window_fits = "the dilated kernel must fit in the padded image";
constexpr std::string_view image_not_empty = "the input's height and width must be at least 1";
constexpr std::string_view output_not_empty = "the pads must leave an output of at least 1x1";
}  // namespace rules

}  // namespace opcts
