#include "opcts/core/ops/resize.hpp"

#include <algorithm>
#include <cmath>

#include "opcts/core/axis_lists.hpp"
#include "opcts/core/number.hpp"
#include "opcts/core/power_of_two.hpp"
#include "opcts/core/valid_region.hpp"

namespace opcts {
namespace {

using Coordinates = Resize::Coordinates;

constexpr std::string_view has_target =
    "size or factor must be given, and if both, they must agree to within 1";
constexpr std::string_view extents_fit =
    "a resized axis must have 1 to 2^20 elements, and its factor and roi must be of that order";
constexpr std::string_view interpolates_floats =
    "linear and cubic need a float dtype, and resize at most 3 axes";
constexpr std::string_view keys_apply = "a key must apply to the mode and the coordinates";

// Past this, f32 cannot tell neighbouring coordinates apart.
constexpr double max_resized = 0x1p20;
// Whole f32 steps: a quotient of lengths and a division by it, of 3 each, then a product and a sum.
constexpr double coordinate_error = 8 * 0x1p-23;
// In input positions. Only a scaled length just above 1, between fractional corners, errs by more.
constexpr double max_sample_error = 8;

const std::vector<Key>& resize_keys() {
  static const std::vector<Key> keys = [] {
    Key size = or_word(integer_key("size", 0, 0, "", "the output's shape; by default floor(extent * factor)"),
                       "auto");
    size.max = max_elements;
    return std::vector{
        size,
        or_word(real_key("factor", 0, "", "the scale of each axis; by default size / extent"), "auto"),
        word_key("mode", {"nearest", "linear", "cubic"}, "the filter"),
        word_key("coordinates",
                 {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "tf_half_pixel",
                  "align_corners", "align_corners_fractional", "asymmetric", "crop"},
                 "where an output position falls in the input"),
        word_key("rounding", {"prefer_floor", "prefer_ceil", "floor", "ceil"}, "of mode=nearest"),
        real_key("cubic_a", 1, "-0.75", "the coefficient of mode=cubic"),
        flag_key("exclude_outside", "drops taps outside the input instead of repeating its edge"),
        flag_key("antialias", "widens the filter by the factor that an axis shrinks by"),
        or_word(real_key("roi", 0, "",
                         "of coordinates=crop, as fractions: the start on each axis, then each end"),
                "whole"),
        real_key("extrapolation", 1, "0", "what coordinates=crop gives outside the input"),
    };
  }();
  return keys;
}

template <class Enum>
Enum word_as(const Case& test, std::string_view key) {
  const std::vector<std::string>& words = std::ranges::find(resize_keys(), key, &Key::name)->words;
  return static_cast<Enum>(std::ranges::find(words, test.word(key)) - words.begin());
}

// `size` is the sum of the sizes of the terms, which rounding errors scale with.
Sample at(double x, double size, bool is_exact) { return {x, is_exact ? 0 : coordinate_error * size}; }

// ONNX's formulas. A ratio that is a power of two makes each of them exact in f32.
Sample locate(Coordinates coordinates, const ResizedAxis& axis, double i) {
  const double last = axis.input - 1.0;
  const double length = axis.input * axis.factor;
  const bool is_exact = is_power_of_two(axis.factor);
  const double centre = (i + 0.5) / axis.factor;
  const auto between_corners = [&](double steps) {
    return steps > 0 ? at(i * last / steps, i * last / steps, is_power_of_two(last / steps)) : Sample{};
  };
  switch (coordinates) {
    case Coordinates::half_pixel_symmetric: {
      const double adjustment = axis.output / length;
      return at(axis.input * (1 - adjustment) / 2 + centre - 0.5, axis.input + centre,
                is_exact && adjustment == 1);
    }
    case Coordinates::tf_half_pixel:
      return at(centre, centre, is_exact);
    case Coordinates::align_corners:
      return between_corners(axis.output - 1.0);
    case Coordinates::align_corners_fractional: {
      // The subtraction magnifies the error of the length.
      Sample sample = between_corners(axis.output > 1 ? length - 1 : 0);
      if (axis.output > 1) sample.error *= length / (length - 1);
      return sample;
    }
    case Coordinates::asymmetric:
      return at(i / axis.factor, i / axis.factor, is_exact);
    case Coordinates::crop: {
      const double along = axis.output > 1 ? i / (axis.output - 1.0) : 0.5;
      return at((axis.start + along * (axis.end - axis.start)) * last,
                (std::abs(axis.start) * (1 + along) + std::abs(axis.end) * along) * last, false);
    }
    default:
      if (coordinates == Coordinates::pytorch_half_pixel && axis.output == 1) return {};
      return at(centre - 0.5, centre + 0.5, is_exact);
  }
}

void require_keys_apply(const Resize& params) {
  const Resize usual;
  const auto only_if = [](bool applies, bool is_usual, std::string_view key) {
    require(applies || is_usual, keys_apply, "{} does not", key);
  };
  const bool is_nearest = params.mode == Resize::Mode::nearest;
  only_if(is_nearest, params.rounding == usual.rounding, "rounding");
  only_if(params.mode == Resize::Mode::cubic, params.cubic_a == usual.cubic_a, "cubic_a");
  only_if(!is_nearest, !params.exclude_outside, "exclude_outside");
  only_if(!is_nearest, !params.antialias, "antialias");
  only_if(params.coordinates == Coordinates::crop, params.roi.empty(), "roi");
  only_if(params.coordinates == Coordinates::crop, params.extrapolation == 0, "extrapolation");
}

ResizedAxis resized_axis(const Resize& params, int index, const Dims& shape) {
  ResizedAxis axis{shape[index]};
  if (!params.roi.empty()) {
    axis.start = params.roi[index];
    axis.end = params.roi[shape.rank() + index];
  }
  if (params.factor.empty()) {
    axis.output = params.size[index];
    if (axis.output != axis.input)
      axis.factor = static_cast<double>(axis.output) / std::max<Index>(axis.input, 1);
  } else {
    axis.factor = params.factor[index];
    require(axis.factor >= 1 / max_resized && axis.factor <= max_resized, extents_fit, "a factor is {}",
            params.factor[index]);
    const double length = axis.input * axis.factor;
    axis.output = params.size.empty() ? static_cast<Index>(length) : params.size[index];
    require(std::abs(axis.output - length) < 1, has_target, "{} times {} is not {}", axis.input, axis.factor,
            axis.output);
  }
  const bool fits = axis.input >= 1 && axis.output >= 0 && std::max(axis.input, axis.output) <= max_resized &&
                    std::max(std::abs(axis.start), std::abs(axis.end)) * axis.input <= 2 * max_resized;
  require(fits || axis.is_kept() || (axis.input == 0 && axis.output == 0), extents_fit,
          "axis {} goes from {} to {}", index, axis.input, axis.output);
  if (axis.input > 0 && axis.output > 0 && !axis.is_kept()) {
    const Sample last = locate(params.coordinates, axis, axis.output - 1.0);
    require(last.error <= max_sample_error, extents_fit, "the last position on axis {} is {:.3g} +/- {:.3g}",
            index, last.x, last.error);
  }
  return axis;
}

Signature signature_of(const Case& test) {
  const Resize params = Resize::from(test);
  Signature signature = unary_signature(test, params);
  if (params.mode == Resize::Mode::nearest || signature.outputs[0].elements() == 0) return signature;
  signature.operations = static_cast<double>(signature.outputs[0].elements());
  for (const ResizedAxis& axis : params.axes(signature.inputs[0]))
    signature.operations *= axis.is_kept() ? 1 : std::ceil(2 * params.reach(axis));
  return signature;
}

Box valid_region(const Case& test, const Signature& signature, const Box& valid) {
  const Resize params = Resize::from(test);
  const std::vector<ResizedAxis> axes = params.axes(signature.inputs[0]);
  return largest_valid_box(signature.outputs[0].shape, [&](int axis, Index position) {
    const Sample sample = params.sample(axes[axis], position);
    if (sample.is_outside && !sample.is_at_border) return Reads::nothing;
    const auto is_valid = [&](Index source) {
      return valid.contains(axis, std::clamp<Index>(source, 0, axes[axis].input - 1));
    };
    return reads_if(is_valid(sample.first) && is_valid(sample.last));
  });
}

}  // namespace

Resize Resize::from(const Case& test) {
  const int rank = test.shape().rank();
  Resize params{.mode = word_as<Mode>(test, "mode"),
                .coordinates = word_as<Coordinates>(test, "coordinates"),
                .rounding = word_as<Rounding>(test, "rounding"),
                .cubic_a = test.reals("cubic_a")[0],
                .exclude_outside = test.flag("exclude_outside"),
                .antialias = test.flag("antialias"),
                .extrapolation = test.reals("extrapolation")[0]};
  if (!test.is_default("size")) params.size = expanded_list(test, "size", rank);
  if (!test.is_default("factor")) params.factor = test.reals("factor");
  if (params.factor.size() == 1) params.factor.resize(rank, float{params.factor[0]});
  if (!test.is_default("roi")) params.roi = test.reals("roi");
  return params;
}

std::vector<ResizedAxis> Resize::axes(const TensorInfo& input) const {
  const int rank = input.shape.rank();
  require(rank == 0 || !size.empty() || !factor.empty(), has_target, "neither is");
  const auto has_length = [](const auto& list, int length) {
    return list.empty() || std::ssize(list) == length;
  };
  require(has_length(size, rank) && has_length(factor, rank) && has_length(roi, 2 * rank),
          rules::list_fits_rank, "it is {}", rank);
  require_keys_apply(*this);
  std::vector<ResizedAxis> all(rank);
  for (int axis = 0; axis < rank; ++axis) all[axis] = resized_axis(*this, axis, input.shape);
  const Index resized = rank - std::ranges::count_if(all, &ResizedAxis::is_kept);
  require(mode == Mode::nearest || (is_float(input.dtype) && resized <= max_interpolated_axes),
          interpolates_floats, "it has {} and {} axes", to_string(input.dtype), resized);
  return all;
}

TensorInfo Resize::output(const TensorInfo& input) const {
  Dims shape = input.shape;
  int index = 0;
  for (const ResizedAxis& axis : axes(input)) shape[index++] = axis.output;
  return input.with_shape(shape);
}

Index Resize::nearest(double x) const {
  if (rounding == Rounding::prefer_floor) return static_cast<Index>(std::ceil(x - 0.5));
  if (rounding == Rounding::prefer_ceil) return static_cast<Index>(std::floor(x + 0.5));
  return static_cast<Index>(rounding == Rounding::floor ? std::floor(x) : std::ceil(x));
}

Sample Resize::sample(const ResizedAxis& axis, Index position) const {
  if (axis.is_kept()) return {static_cast<double>(position), 0, position, position};
  Sample sample = locate(coordinates, axis, static_cast<double>(position));
  const double low = sample.x - sample.error;
  const double high = sample.x + sample.error;
  // A tap at exactly the filter's reach has the weight 0, but an implementation may still multiply by it.
  const double widest = reach(axis) * (stretch(axis) > 1 ? 1 + coordinate_error : 1);
  sample.first = mode == Mode::nearest ? nearest(low) : static_cast<Index>(std::ceil(low - widest));
  sample.last = mode == Mode::nearest ? nearest(high) : static_cast<Index>(std::floor(high + widest));
  if (coordinates == Coordinates::crop) {
    const auto is_outside = [&](double x) { return x < 0 || x > axis.input - 1.0; };
    sample.is_outside = is_outside(sample.x);
    sample.is_at_border = is_outside(low) != sample.is_outside || is_outside(high) != sample.is_outside;
  }
  return sample;
}

Bits Resize::extrapolation_bits(const TensorInfo& input) const {
  return encode(input.dtype, static_cast<double>(extrapolation) + input.quantization.zero);
}

void add_resize(Registry<Contract>& registry) {
  add_contract(registry,
               {
                   .name = "resize",
                   .summary = "resamples a tensor with a nearest, linear or cubic filter",
                   .keys = resize_keys(),
                   .rules = {has_target, rules::list_fits_rank, extents_fit, interpolates_floats, keys_apply},
                   .signature = signature_of,
                   .valid_region = valid_region,
               });
}

}  // namespace opcts
