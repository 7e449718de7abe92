#pragma once

#include "opcts/core/case.hpp"

namespace opcts {

/// One axis of a resize.
struct ResizedAxis {
  Index input = 0;
  Index output = 0;
  /// Output lengths for each input length. With a given factor, input · factor need not be whole.
  double factor = 1;
  /// The region that coordinates=crop samples, as fractions of the input.
  double start = 0;
  double end = 1;

  /// Such an axis is copied, whatever the coordinate mode.
  bool is_kept() const { return input == output && factor == 1 && start == 0 && end == 1; }
};

/// Where an output position falls in the input along one axis.
struct Sample {
  double x = 0;
  /// How far from x an implementation that computes in f32 may put it.
  double error = 0;
  /// The input positions that such an implementation may read, before they are clamped to the input.
  Index first = 0;
  Index last = 0;
  /// Whether a crop is outside the input here, and whether the error leaves that in doubt.
  bool is_outside = false;
  bool is_at_border = false;
};

/// Axes are in the order of the shape, whatever the layout.
struct Resize {
  enum class Mode : std::uint8_t { nearest, linear, cubic };
  enum class Coordinates : std::uint8_t {
    half_pixel,
    half_pixel_symmetric,
    pytorch_half_pixel,
    tf_half_pixel,
    align_corners,
    align_corners_fractional,
    asymmetric,
    crop,
  };
  enum class Rounding : std::uint8_t { prefer_floor, prefer_ceil, floor, ceil };

  /// One for each axis. Either may be empty, and then follows from the other.
  Integers size;
  Reals factor;
  Mode mode = Mode::nearest;
  Coordinates coordinates = Coordinates::half_pixel;
  Rounding rounding = Rounding::prefer_floor;
  float cubic_a = -0.75;
  bool exclude_outside = false;
  bool antialias = false;
  /// The start on each axis, then the end on each. Empty for the whole input.
  Reals roi;
  float extrapolation = 0;

  static Resize from(const Case& test);
  TensorInfo output(const TensorInfo& input) const;
  /// Checks the rules too.
  std::vector<ResizedAxis> axes(const TensorInfo& input) const;

  Sample sample(const ResizedAxis& axis, Index position) const;
  /// The position that mode=nearest takes for x, before it is clamped.
  Index nearest(double x) const;
  /// How much antialiasing widens the filter.
  double stretch(const ResizedAxis& axis) const { return antialias && axis.factor < 1 ? 1 / axis.factor : 1; }
  /// The distance from which on the filter's weights are 0.
  double reach(const ResizedAxis& axis) const { return static_cast<int>(mode) * stretch(axis); }
  /// What stands outside a crop. It counts from the zero point.
  Bits extrapolation_bits(const TensorInfo& input) const;
};

/// The most axes that a linear or cubic resize may change.
constexpr int max_interpolated_axes = 3;

}  // namespace opcts
