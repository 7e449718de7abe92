#include <algorithm>

#include "opcts/runner/onnx/spatial.hpp"

namespace opcts::onnx {
namespace {

/// The output's height and width, if the node gives them instead of pads.
std::optional<Size2> requested_size(const Node& node, const Image& input, const Sliding& sliding) {
  if (node.has("output_shape")) return spatial_pair(node, "output_shape", 1);
  if (auto_pad_of(node) < AutoPad::same_upper) return std::nullopt;
  return Size2{input.h * sliding.stride.h, input.w * sliding.stride.w};
}

/// Sets the pads that give the output this size.
void fit(const Node& node, const Image& input, Size2 size, Sliding& sliding, Size2& output_pad) {
  sliding.pad = {};
  const Size2 total{sliding.rows().covered_extent(input.h) + output_pad.h - size.h,
                    sliding.columns().covered_extent(input.w) + output_pad.w - size.w};
  if (node.opset < 11 && (total.h % 2 != 0 || total.w % 2 != 0))
    skip(reasons::ambiguous, "before opset 11, ConvTranspose puts an odd pad on either side");
  const Border pad = split_pad(total, auto_pad_of(node));
  if (pad.top < 0 || pad.left < 0) skip(reasons::ambiguous, "ConvTranspose would begin with a negative pad");
  // A negative pad at the end adds rows or columns there.
  output_pad = {output_pad.h - std::min<Index>(pad.bottom, 0), output_pad.w - std::min<Index>(pad.right, 0)};
  sliding.pad = {pad.top, pad.left, std::max<Index>(pad.bottom, 0), std::max<Index>(pad.right, 0)};
}

Import import_conv_transpose(const Node& node) {
  std::vector<TensorInfo> inputs{image_input(node, 0), image_input(node, 1)};
  if (node.has_input(2)) inputs.push_back(node.input(2));
  const Image input = inputs[0].image();
  const Size2 kernel{inputs[1].image().h, inputs[1].image().w};
  if (node.has("kernel_shape") && spatial_pair(node, "kernel_shape", 1) != kernel)
    skip(reasons::bad_attribute, "kernel_shape of ConvTranspose is not that of its weights");
  Sliding sliding = sliding_of(node, kernel);
  Size2 output_pad = spatial_pair(node, "output_padding", 0, 0);
  if (const auto size = requested_size(node, input, sliding)) fit(node, input, *size, sliding, output_pad);

  Case test = case_for("deconv", inputs[0]);
  set_sliding(test, sliding);
  test.set("output_pad", Dims{output_pad.h, output_pad.w}).set("groups", node.integer("group", 1));
  test.describe_inputs(inputs);
  return spatial_import(node, test);
}

}  // namespace

void add_deconv(Registry<Importer>& registry) {
  registry.add("ConvTranspose", {.max_inputs = 3,
                                 .attributes = {{"auto_pad"},
                                                {"dilations"},
                                                {"group"},
                                                {"kernel_shape"},
                                                {"output_padding"},
                                                {"output_shape"},
                                                {"pads"},
                                                {"strides"}},
                                 .import = import_conv_transpose});
}

}  // namespace opcts::onnx
