#include "opcts/core/ops/im2col.hpp"

namespace opcts {
namespace {

constexpr std::string_view bias_needs_float = "bias=1 needs a float dtype";

Box valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const Sliding sliding = Sliding::from(test);
  const TensorInfo& input = signature.inputs[0];
  const Image image = input.image();
  const Index windows_across = sliding.columns().positions(image.w);
  const Box valid = to_nchw(input_valid, input.layout);
  const bool channels_last = input.layout == Layout::nhwc;
  return grown_valid_box(signature.outputs[0].shape, [&](const Dims& at) {
    if (at[2] == image.c * sliding.taps()) return true;
    const Index channel = channels_last ? at[2] % image.c : at[2] / sliding.taps();
    const Index tap = channels_last ? at[2] / image.c : at[2] % sliding.taps();
    const Index y = sliding.rows().tap_position(at[1] / windows_across, tap / sliding.kernel.w);
    const Index x = sliding.columns().tap_position(at[1] % windows_across, tap % sliding.kernel.w);
    const bool in_pad = y < 0 || y >= image.h || x < 0 || x >= image.w;
    return in_pad || valid.contains(Dims{at[0], channel, y, x});
  });
}

}  // namespace

TensorInfo Im2col::output(const TensorInfo& input) const {
  sliding.validate();
  const auto [n, c, h, w] = input.image();
  require(!bias || is_float(input.dtype), bias_needs_float, "the dtype is {}", to_string(input.dtype));
  const Index windows = checked_mul(sliding.rows().positions(h), sliding.columns().positions(w));
  return input.with_shape({n, windows, checked_add(checked_mul(c, sliding.taps()), bias ? 1 : 0)});
}

void add_im2col(Registry<Contract>& registry) {
  add_contract(registry,
               {
                   .name = "im2col",
                   .summary = "copies each sliding window to a row of a matrix",
                   .keys = Sliding::keys({"kernel", "stride", "pad", "dilation"},
                                         {flag_key("bias", "ends each row with 1")}),
                   .rules = {rules::rank_four, rules::window_fits, bias_needs_float},
                   .signature = [](const Case& test) { return unary_signature(test, Im2col::from(test)); },
                   .valid_region = valid_region,
               });
}

}  // namespace opcts
