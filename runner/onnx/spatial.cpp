#include "opcts/runner/onnx/spatial.hpp"

#include <algorithm>

namespace opcts::onnx {
namespace {

int spatial_axes(const Node& node, int position = 0) {
  const int axes = node.input(position).shape.rank() - 2;
  if (axes < 1 || axes > 2) skip("not one or two spatial axes", "{} has {}", node.op_type, std::max(axes, 0));
  return axes;
}

}  // namespace

TensorInfo image_input(const Node& node, int position) {
  const TensorInfo& info = node.input(position);
  if (spatial_axes(node, position) != spatial_axes(node))
    skip(reasons::bad_input, "the inputs of {} differ in rank", node.op_type);
  return spatial_axes(node) == 2 ? info : info.with_shape({info.shape[0], info.shape[1], 1, info.shape[2]});
}

Size2 spatial_pair(const Node& node, const std::string& name, Index height, std::optional<Index> fallback) {
  const Integers values = node.integers(name, spatial_axes(node), fallback);
  for (const Index value : values) {
    if (value < 0 || value > max_elements) skip(reasons::bad_attribute, "{} holds {}", name, value);
  }
  return {values.size() == 2 ? values[0] : height, values.back()};
}

AutoPad auto_pad_of(const Node& node) {
  const std::vector<std::string> words{"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"};
  return static_cast<AutoPad>(std::ranges::find(words, node.word("auto_pad", words)) - words.begin());
}

Sliding sliding_of(const Node& node, Size2 kernel) {
  const Integers pads = node.integers("pads", 2 * spatial_axes(node), 0);
  const Sliding sliding{
      kernel, spatial_pair(node, "strides", 1, 1),
      pads.size() == 4 ? Border{pads[0], pads[1], pads[2], pads[3]} : Border{0, pads[0], 0, pads[1]},
      spatial_pair(node, "dilations", 1, 1)};
  sliding.validate();
  if (sliding.pad != Border{} && auto_pad_of(node) != AutoPad::not_set)
    skip(reasons::ambiguous, "{} has both pads and auto_pad", node.op_type);
  return sliding;
}

Index same_pad(const SlidingAxis& axis, Index extent) {
  return std::max<Index>(0, axis.covered_extent(ceil_div(extent, axis.stride)) - extent);
}

Border split_pad(Size2 total, AutoPad auto_pad) {
  const auto before = [&](Index sum) {
    return auto_pad == AutoPad::same_upper ? sum >> 1 : sum - (sum >> 1);
  };
  return {before(total.h), before(total.w), total.h - before(total.h), total.w - before(total.w)};
}

Sliding padded_sliding_of(const Node& node, Size2 kernel) {
  Sliding sliding = sliding_of(node, kernel);
  if (const AutoPad auto_pad = auto_pad_of(node); auto_pad >= AutoPad::same_upper) {
    const Image image = image_input(node, 0).image();
    sliding.pad =
        split_pad({same_pad(sliding.rows(), image.h), same_pad(sliding.columns(), image.w)}, auto_pad);
  }
  return sliding;
}

void set_sliding(Case& test, const Sliding& sliding) {
  const auto set = [&](std::string_view key, const Dims& value) {
    if (test.contract().find_key(key) >= 0) test.set(key, value);
  };
  set("kernel", {sliding.kernel.h, sliding.kernel.w});
  set("stride", {sliding.stride.h, sliding.stride.w});
  set("pad", {sliding.pad.top, sliding.pad.left, sliding.pad.bottom, sliding.pad.right});
  set("dilation", {sliding.dilation.h, sliding.dilation.w});
}

Import spatial_import(const Node& node, Case test) {
  Import imported = direct_import(std::move(test));
  if (spatial_axes(node) == 2) return imported;
  for (Import::Output& output : imported.outputs)
    output.shape = {output.shape[0], output.shape[1], output.shape[3]};
  return imported;
}

}  // namespace opcts::onnx
