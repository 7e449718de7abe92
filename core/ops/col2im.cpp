#include "opcts/core/ops/col2im.hpp"

namespace opcts {
namespace {

constexpr std::string_view rank_three = "the input must have rank 3";
constexpr std::string_view row_for_each_window = "the row count must be OH*OW";
constexpr std::string_view taps_divide_row = "a row's length must be a multiple of KH*KW";

const Key& size_key() {
  static const Key key = integer_key("size", 2, 1, "", "the output's height and width");
  return key;
}

Signature signature_of(const Case& test) {
  const Col2im params = Col2im::from(test);
  Signature signature = unary_signature(test, params);
  signature.operations = static_cast<double>(signature.inputs[0].elements());
  return signature;
}

Box valid_region(const Case& test, const Signature& signature, const Box& input_valid) {
  const Sliding sliding = Sliding::from(test);
  const TensorInfo& output = signature.outputs[0];
  const Image image = output.image();
  const Index windows_across = sliding.columns().positions(image.w);
  const bool channels_last = output.layout == Layout::nhwc;
  const Dims shape = to_nchw(output.shape, output.layout);
  const Dims strides = dense_strides(shape);
  std::vector<bool> tainted(output.elements());
  for_each_point(Box::whole(signature.inputs[0].shape), [&](const Dims& at) {
    if (input_valid.contains(at)) return;
    const Index channel = channels_last ? at[2] % image.c : at[2] / sliding.taps();
    const Index tap = channels_last ? at[2] / image.c : at[2] % sliding.taps();
    const Index y = sliding.rows().tap_position(at[1] / windows_across, tap / sliding.kernel.w);
    const Index x = sliding.columns().tap_position(at[1] % windows_across, tap % sliding.kernel.w);
    if (y >= 0 && y < image.h && x >= 0 && x < image.w) tainted[dot({at[0], channel, y, x}, strides)] = true;
  });
  return from_nchw(grown_valid_box(shape, [&](const Dims& at) { return !tainted[dot(at, strides)]; }),
                   output.layout);
}

}  // namespace

TensorInfo Col2im::output(const TensorInfo& input) const {
  sliding.validate();
  size_key().require_in_range(size.h);
  size_key().require_in_range(size.w);
  require_dtype(input.dtype, float_dtypes());
  const Dims& shape = input.shape;
  require(shape.rank() == 3, rank_three, "it has rank {}", shape.rank());
  const Index down = sliding.rows().positions(size.h);
  const Index across = sliding.columns().positions(size.w);
  require(shape[1] == down * across, row_for_each_window, "{} rows for {}x{} windows", shape[1], down,
          across);
  require(shape[2] % sliding.taps() == 0, taps_divide_row, "it is {}, for {} taps", shape[2], sliding.taps());
  return input.with_image({shape[0], shape[2] / sliding.taps(), size.h, size.w});
}

void add_col2im(Registry<Contract>& registry) {
  std::vector<Key> keys = Sliding::keys({"kernel", "stride", "pad", "dilation"});
  keys.insert(keys.begin(), size_key());
  add_contract(registry,
               {
                   .name = "col2im",
                   .summary = "sums the rows of a matrix back into their windows: the adjoint of im2col",
                   .dtypes = float_dtypes(),
                   .keys = keys,
                   .rules = {rank_three, rules::window_fits, row_for_each_window, taps_divide_row},
                   .fills = {"exact", "impulse", "real"},
                   .extra_fills = {"nonfinite", "subnormal"},
                   .signature = signature_of,
                   .valid_region = valid_region,
               });
}

}  // namespace opcts
