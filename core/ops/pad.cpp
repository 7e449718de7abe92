#include "opcts/core/ops/pad.hpp"

#include <algorithm>
#include <cmath>

#include "opcts/core/axis_lists.hpp"
#include "opcts/core/number.hpp"
#include "opcts/core/valid_region.hpp"

namespace opcts {
namespace {

constexpr std::string_view crops_fit = "the crops must not exceed the extent";
constexpr std::string_view source_exists = "edge and wrap need an element to repeat";
constexpr std::string_view reflection_fits = "a reflected pad must be smaller than the extent";
constexpr std::string_view value_fits = "value needs mode=constant, and a dtype that can hold it";
constexpr std::string_view block_divides_image = "the padded H and W must be multiples of block";
constexpr std::string_view block_divides_batch = "N must be a multiple of the block's area";

const std::vector<std::string>& mode_names() {
  static const std::vector<std::string> names{"constant", "reflect", "edge", "wrap"};
  return names;
}

const Key& pads_key() {
  static const Key key =
      integer_key("pads", 0, -max_parameter, "0", "before each axis, then after each; negative crops");
  return key;
}

Key value_key() {
  Key key = or_word(real_key("value", 1, "",
                             "of a constant pad, as it is stored; a float's lowest and highest are infinite"),
                    "zero");
  key.words.insert(key.words.end(), {"lowest", "highest", "nan"});
  return key;
}

std::optional<Bits> value_of(const Case& test) {
  if (test.is_default("value")) return std::nullopt;
  const DType dtype = test.dtype();
  const std::string text = test.text("value");
  if (text == "lowest") return lowest_bits(dtype);
  if (text == "highest") return highest_bits(dtype);
  const double number = text == "nan" ? NAN : test.reals("value")[0];
  require(is_float(dtype) || (std::isfinite(number) && round_to(dtype, number) == number), value_fits,
          "{} cannot hold {}", to_string(dtype), text);
  return encode(dtype, number);
}

Box pad_valid_region(const Case& test, const Signature& signature, const Box& valid) {
  const Pad pad = Pad::from(test);
  const Box kept = pad.kept(signature.inputs[0].shape);
  return largest_valid_box(signature.outputs[0].shape, [&](int axis, Index at) {
    const Index first = kept.begin[axis];
    const Index last = kept.end[axis] - 1;
    Index source = at - pad.before[axis];
    if (!kept.contains(axis, source)) {
      if (pad.mode == Pad::Mode::constant) return Reads::nothing;
      const Index edge = std::clamp(source, first, last);
      const Index extent = kept.extent(axis);
      if (pad.mode == Pad::Mode::wrap) {
        source = first + ((source - first) % extent + extent) % extent;
      } else {
        source = pad.mode == Pad::Mode::edge ? edge : 2 * edge - source;
      }
    }
    return reads_if(valid.contains(axis, source));
  });
}

const Key& block_key() {
  static const Key key =
      integer_key("block", 2, 1, "", "the height and width of the pixels that go to different images");
  return key;
}

Key border_key(std::string name) {
  return integer_key(std::move(name), 4, 0, "0", "top, left, bottom, right");
}

void require_in_range(const BatchSpace& params) {
  static const Key sides = border_key("a pad or a crop");
  for (const Index side : {params.block.h, params.block.w}) block_key().require_in_range(side);
  const auto [top, left, bottom, right] = params.border;
  for (const Index side : {top, left, bottom, right}) sides.require_in_range(side);
}

Box batched_valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const BatchSpace params = BatchSpace::from(test);
  const Layout layout = test.layout();
  const Box image = Box::whole(to_nchw(signature.inputs[0].shape, layout));
  const Box valid = to_nchw(input_valid, layout);
  const auto is_untainted = [&](const Dims& at) {
    const Index phase = at[0] / image.end[0];
    const Dims source{at[0] % image.end[0], at[1],
                      at[2] * params.block.h + phase / params.block.w - params.border.top,
                      at[3] * params.block.w + phase % params.block.w - params.border.left};
    return valid.contains(source) || !image.contains(source);
  };
  return from_nchw(grown_valid_box(to_nchw(signature.outputs[0].shape, layout), is_untainted), layout);
}

Box spatial_valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const BatchSpace params = BatchSpace::from(test);
  const Layout layout = test.layout();
  const Dims shape = to_nchw(signature.outputs[0].shape, layout);
  const Box valid = to_nchw(input_valid, layout);
  const auto is_untainted = [&](const Dims& at) {
    const Index y = at[2] + params.border.top;
    const Index x = at[3] + params.border.left;
    const Index phase = y % params.block.h * params.block.w + x % params.block.w;
    return valid.contains(Dims{phase * shape[0] + at[0], at[1], y / params.block.h, x / params.block.w});
  };
  return from_nchw(grown_valid_box(shape, is_untainted), layout);
}

}  // namespace

Pad Pad::from(const Case& test) {
  const int rank = test.shape().rank();
  const Integers pads = expanded_list(test, "pads", 2 * rank);
  const auto mode = std::ranges::find(mode_names(), test.word("mode")) - mode_names().begin();
  return {Dims(std::span(pads).first(rank)), Dims(std::span(pads).last(rank)), static_cast<Mode>(mode),
          value_of(test)};
}

Box Pad::kept(const Dims& shape) const {
  Box box = Box::whole(shape);
  for (int axis = 0; axis < shape.rank(); ++axis) {
    box.begin[axis] -= std::min<Index>(before[axis], 0);
    box.end[axis] += std::min<Index>(after[axis], 0);
  }
  return box;
}

TensorInfo Pad::output(const TensorInfo& input) const {
  Dims shape = input.shape;
  require(before.rank() == shape.rank() && after.rank() == shape.rank(), rules::list_fits_rank, "it is {}",
          shape.rank());
  require(!value || mode == Mode::constant, value_fits, "the mode is {}",
          mode_names()[static_cast<int>(mode)]);
  for (const Dims& side : {before, after}) {
    for (const Index pad : side) pads_key().require_in_range(pad);
  }
  const Box source = kept(shape);
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const Index extent = source.extent(axis);
    require(extent >= 0, crops_fit, "axis {} has {} elements", axis, shape[axis]);
    if (const Index widest = std::max(before[axis], after[axis]); widest > 0 && mode != Mode::constant) {
      require(mode != Mode::reflect || widest < extent, reflection_fits, "it is {} of {} on axis {}", widest,
              extent, axis);
      require(extent > 0, source_exists, "axis {} has none", axis);
    }
    shape[axis] += before[axis] + after[axis];
  }
  return input.with_shape(shape);
}

BatchSpace BatchSpace::from(const Case& test) {
  return {test.size2("block"), test.border(test.op() == "space_to_batch" ? "pad" : "crop")};
}

TensorInfo BatchSpace::batched(const TensorInfo& spatial) const {
  require_in_range(*this);
  const auto [n, c, h, w] = spatial.image();
  const Size2 padded{h + border.top + border.bottom, w + border.left + border.right};
  require(padded.h % block.h == 0 && padded.w % block.w == 0, block_divides_image,
          "they are {}x{} and block is {}x{}", padded.h, padded.w, block.h, block.w);
  return spatial.with_image({checked_mul(n, block.h * block.w), c, padded.h / block.h, padded.w / block.w});
}

TensorInfo BatchSpace::spatial(const TensorInfo& batched) const {
  require_in_range(*this);
  const auto [n, c, h, w] = batched.image();
  require(n % (block.h * block.w) == 0, block_divides_batch, "N is {} and block is {}x{}", n, block.h,
          block.w);
  const Size2 cropped{h * block.h - border.top - border.bottom, w * block.w - border.left - border.right};
  require(cropped.h >= 0 && cropped.w >= 0, crops_fit, "the image is {}x{}", h * block.h, w * block.w);
  return batched.with_image({n / (block.h * block.w), c, cropped.h, cropped.w});
}

void add_pad(Registry<Contract>& registry) {
  add_contract(registry,
               {
                   .name = "pad",
                   .summary = "adds a border along each axis, or crops one",
                   .keys = {pads_key(), word_key("mode", mode_names(), "what the border holds"), value_key()},
                   .rules = {rules::list_fits_rank, crops_fit, reflection_fits, source_exists, value_fits},
                   .signature = [](const Case& test) { return unary_signature(test, Pad::from(test)); },
                   .valid_region = pad_valid_region,
               });
  add_contract(registry,
               {
                   .name = "space_to_batch",
                   .summary = "pads an image, and deals each block's pixels out to different images",
                   .keys = {block_key(), border_key("pad")},
                   .rules = {rules::rank_four, block_divides_image},
                   .signature =
                       [](const Case& test) {
                         return Signature{{test.input()}, {BatchSpace::from(test).batched(test.input())}};
                       },
                   .valid_region = batched_valid_region,
               });
  add_contract(registry,
               {
                   .name = "batch_to_space",
                   .summary = "interleaves images into blocks of pixels, and crops the result",
                   .keys = {block_key(), border_key("crop")},
                   .rules = {rules::rank_four, block_divides_batch, crops_fit},
                   .signature =
                       [](const Case& test) {
                         return Signature{{test.input()}, {BatchSpace::from(test).spatial(test.input())}};
                       },
                   .valid_region = spatial_valid_region,
               });
}

}  // namespace opcts
