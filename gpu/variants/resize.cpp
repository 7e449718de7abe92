#include "opcts/core/ops/resize.hpp"

#include <bit>

#include "opcts/gpu/specialization.hpp"
#include "opcts/gpu/streaming/pixels.hpp"

namespace opcts::gpu {
namespace {

using Coordinates = Resize::Coordinates;

// Position i samples origin + i · pitch.
struct Line {
  double origin;
  double pitch;
};

Line line_of(Coordinates coordinates, const ResizedAxis& axis) {
  const double pitch = 1 / axis.factor;
  const double last = axis.input - 1.0;
  const bool is_single = axis.output == 1;
  switch (coordinates) {
    case Coordinates::half_pixel_symmetric:
      return {(last - (axis.output - 1.0) * pitch) / 2, pitch};
    case Coordinates::tf_half_pixel:
      return {pitch / 2, pitch};
    case Coordinates::align_corners:
      return {0, is_single ? 0 : last / (axis.output - 1.0)};
    case Coordinates::align_corners_fractional:
      return {0, is_single ? 0 : last / (axis.input * axis.factor - 1)};
    case Coordinates::asymmetric:
      return {0, pitch};
    case Coordinates::crop:
      if (is_single) return {(axis.start + axis.end) * last / 2, 0};
      return {axis.start * last, (axis.end - axis.start) * last / (axis.output - 1.0)};
    default:
      return {is_single && coordinates == Coordinates::pytorch_half_pixel ? 0 : (pitch - 1) / 2, pitch};
  }
}

// A list holds integers only.
Index bits_of(double value) { return std::bit_cast<std::int32_t>(static_cast<float>(value)); }

// As nearest.h takes them.
bool rounds_up(Resize::Rounding rounding) {
  return rounding == Resize::Rounding::ceil || rounding == Resize::Rounding::prefer_floor;
}
float shift_of(Resize::Rounding rounding) { return rounding < Resize::Rounding::floor ? 0.5 : 0; }

Launch nearest(const Job& job, const Box& part, const Resize& params) {
  Dims is_resized = Dims::filled(max_rank, 0);
  Dims origin = is_resized;
  Dims pitch = is_resized;
  int index = max_rank - part.rank();
  for (const ResizedAxis& axis : params.axes(job.inputs[0].info)) {
    const Line line = line_of(params.coordinates, axis);
    is_resized[index] = axis.is_kept() ? 0 : 1;
    origin[index] = bits_of(line.origin);
    pitch[index++] = bits_of(line.pitch);
  }
  const Bits filler = params.extrapolation_bits(job.inputs[0].info);
  return Portable(job, "resize_nearest", part, Axes::any_rank)
      .in("src", job.input().bits())
      .out("dst", job.output().bits())
      .indices("is_resized", is_resized)
      .indices("origin", origin)
      .indices("pitch", pitch)
      .index("rounds_up", rounds_up(params.rounding) ? 1 : 0)
      .real("shift", shift_of(params.rounding))
      .index("crops", params.coordinates == Coordinates::crop ? 1 : 0)
      .word("filler_low", filler)
      .word("filler_high", filler >> 32);
}

Launch interpolated(const Job& job, const Box& part, const Resize& params) {
  const View src = job.input();
  const std::vector<ResizedAxis> axes = params.axes(job.inputs[0].info);
  const int leading = max_rank - part.rank();
  const auto in_each_slot = [](Index value) { return Dims::filled(max_interpolated_axes, value); };
  Dims kept_stride = Dims::filled(max_rank, 0);
  Dims slot_axis = in_each_slot(0), slot_stride = slot_axis, origin = slot_axis, pitch = slot_axis;
  Dims extent = in_each_slot(1);
  Dims reach = in_each_slot(bits_of(1)), shrink = reach, taps = extent;
  for (int axis = part.rank() - 1, slot = max_interpolated_axes; axis >= 0; --axis) {
    if (axes[axis].is_kept()) {
      kept_stride[leading + axis] = src.strides[axis];
      continue;
    }
    const Line line = line_of(params.coordinates, axes[axis]);
    slot_axis[--slot] = leading + axis;
    slot_stride[slot] = src.strides[axis];
    extent[slot] = src.shape[axis];
    origin[slot] = bits_of(line.origin);
    pitch[slot] = bits_of(line.pitch);
    reach[slot] = bits_of(params.reach(axes[axis]));
    shrink[slot] = bits_of(1 / params.stretch(axes[axis]));
    taps[slot] = static_cast<Index>(2 * params.reach(axes[axis])) + 2;
  }
  return Portable(job, "resize", part, Axes::any_rank)
      .in("src", src)
      .out("dst", job.output())
      .indices("kept_stride", kept_stride)
      .indices("slot_axis", slot_axis)
      .indices("slot_stride", slot_stride)
      .indices("extent", extent)
      .indices("origin", origin)
      .indices("pitch", pitch)
      .indices("reach", reach)
      .indices("shrink", shrink)
      .index("is_cubic", params.mode == Resize::Mode::cubic ? 1 : 0)
      .real("cubic_a", params.cubic_a)
      .index("excludes_outside", params.exclude_outside ? 1 : 0)
      .index("normalizes", params.exclude_outside || params.antialias ? 1 : 0)
      .index("crops", params.coordinates == Coordinates::crop ? 1 : 0)
      .real("extrapolation", params.extrapolation)
      .loop_turns(taps[0] * (taps[1] * (taps[2] + 2) + 2) + 3 * (max_rank + 1));
}

Launches launches(const Job& job, const Box& part) {
  const Resize params = Resize::from(job.test);
  return {params.mode == Resize::Mode::nearest ? nearest(job, part, params)
                                               : interpolated(job, part, params)};
}

Objection pixels_objection(const Case& test, const Signature& signature) {
  const Resize params = Resize::from(test);
  if (params.mode == Resize::Mode::cubic || params.antialias || params.exclude_outside ||
      params.coordinates == Coordinates::crop)
    return "takes no cubic filter, antialias, exclude_outside or crop";
  if (params.mode == Resize::Mode::linear && !streaming::is_f32_or_f16(test.dtype()))
    return "interpolates f32 and f16 only";
  const std::vector<ResizedAxis> axes = params.axes(signature.inputs[0]);
  return axes[0].is_kept() && axes[test.layout() == Layout::nhwc ? 3 : 1].is_kept()
             ? ""
             : "changes only height and width";
}

Launches over_pixels(const Job& job, const Box& part) {
  const Resize params = Resize::from(job.test);
  const bool picks = params.mode == Resize::Mode::nearest;
  // Output rows share input rows only where the height grows.
  const bool grows = job.outputs[0].info.image().h > job.inputs[0].info.image().h;
  Launch launch = picks ? streaming::over_pixels(job, "pick_pixels", job.input(), part, 8, 2)
                        : streaming::over_pixels(job, "resize_linear", job.input(), part, 4, grows ? 8 : 4);
  // The zeros are what only a pad reads.
  if (picks) streaming::words(add_setting(launch, job, "RESIZES", 1), {0, 0, 0, 0});
  const std::vector<ResizedAxis> axes = params.axes(job.inputs[0].info);
  for (const ResizedAxis& axis : std::span(axes).subspan(job.test.layout() == Layout::nhwc ? 1 : 2, 2)) {
    const Line line = axis.is_kept() ? Line{0, 1} : line_of(params.coordinates, axis);
    launch.real(static_cast<float>(line.origin)).real(static_cast<float>(line.pitch));
  }
  if (picks) launch.word(rounds_up(params.rounding)).real(shift_of(params.rounding));
  return {launch};
}

}  // namespace

void add_resize(Registry<Variant>& registry) {
  add_variant(registry, {.op = "resize", .launches = launches});
  streaming::add_pixels_variant(registry,
                                {.op = "resize", .objection = pixels_objection, .launches = over_pixels});
}

}  // namespace opcts::gpu
