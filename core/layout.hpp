#pragma once

#include <string_view>

#include "opcts/core/box.hpp"

namespace opcts {

/// The axis order of rank-4 tensors. nhwc has axis 1 moved last.
enum class Layout : std::uint8_t { nchw, nhwc };

inline std::string_view to_string(Layout layout) { return layout == Layout::nchw ? "nchw" : "nhwc"; }

/// From the layout's own order to N, C, H, W. Other ranks pass through.
inline Dims to_nchw(const Dims& dims, Layout layout) {
  return layout == Layout::nhwc && dims.rank() == 4 ? Dims{dims[0], dims[3], dims[1], dims[2]} : dims;
}

/// From N, C, H, W to the layout's own order. Other ranks pass through.
inline Dims from_nchw(const Dims& dims, Layout layout) {
  return layout == Layout::nhwc && dims.rank() == 4 ? Dims{dims[0], dims[2], dims[3], dims[1]} : dims;
}

inline Box to_nchw(const Box& box, Layout layout) {
  return {to_nchw(box.begin, layout), to_nchw(box.end, layout)};
}

inline Box from_nchw(const Box& box, Layout layout) {
  return {from_nchw(box.begin, layout), from_nchw(box.end, layout)};
}

/// The extents of a rank-4 tensor by meaning, whatever its layout.
struct Image {
  Index n = 0;
  Index c = 0;
  Index h = 0;
  Index w = 0;
};

/// A value for the height and one for the width.
struct Size2 {
  Index h = 0;
  Index w = 0;
  bool operator==(const Size2&) const = default;
};

/// A margin around two axes: an operator pad, or memory padding.
struct Border {
  Index top = 0;
  Index left = 0;
  Index bottom = 0;
  Index right = 0;

  bool covers(const Border& other) const {
    return top >= other.top && left >= other.left && bottom >= other.bottom && right >= other.right;
  }
  bool operator==(const Border&) const = default;
};

inline std::string to_string(const Border& border) {
  return to_string(Dims{border.top, border.left, border.bottom, border.right});
}

}  // namespace opcts
