#include "opcts/core/ops/deconv_upsample.hpp"

namespace opcts {
namespace {

constexpr std::string_view border_below_stride = "each inner border must be smaller than its stride";

Box valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const DeconvUpsample params = DeconvUpsample::from(test);
  const Layout layout = test.layout();
  const Dims extents = to_nchw(signature.inputs[0].shape, layout);
  const Box valid = to_nchw(input_valid, layout);
  // Each input is a window of one tap, behind a negative pad.
  const Sliding spread{.stride = params.stride, .pad = {-params.origin().h, -params.origin().w}};
  const auto reads = [&](int axis, Index at) {
    if (axis < 2) return reads_if(valid.contains(axis, at));
    return spread.along(axis).covering_windows(at, extents[axis], valid.begin[axis], valid.end[axis]);
  };
  return from_nchw(largest_valid_box(to_nchw(signature.outputs[0].shape, layout), reads), layout);
}

}  // namespace

TensorInfo DeconvUpsample::output(const TensorInfo& input) const {
  Sliding{.stride = stride, .pad = pad}.validate();
  const auto [n, c, h, w] = input.image();
  require(h >= 1 && w >= 1, rules::image_not_empty, "they are {}x{}", h, w);
  require(
      inner_border.h >= 0 && inner_border.w >= 0 && inner_border.h < stride.h && inner_border.w < stride.w,
      border_below_stride, "they are {}x{} and {}x{}", inner_border.h, inner_border.w, stride.h, stride.w);
  return input.with_image({n, c, checked_mul(h - 1, stride.h) + 1 + inner_border.h + pad.top + pad.bottom,
                           checked_mul(w - 1, stride.w) + 1 + inner_border.w + pad.left + pad.right});
}

void add_deconv_upsample(Registry<Contract>& registry) {
  add_contract(
      registry,
      {
          .name = "deconv_upsample",
          .summary = "inserts zeros between pixels, as the first step of a transposed convolution",
          .keys = Sliding::keys(
              {"stride", "pad"},
              {integer_key("inner_border", 2, 0, "0", "further zeros at the top and on the right")}),
          .rules = {rules::rank_four, rules::image_not_empty, border_below_stride},
          .signature = [](const Case& test) { return unary_signature(test, DeconvUpsample::from(test)); },
          .valid_region = valid_region,
      });
}

}  // namespace opcts
