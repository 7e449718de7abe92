#include <cmath>
#include <limits>

#include "nodes.hpp"

namespace opcts::testing {
namespace {

using Attributes = std::map<std::string, onnx::Attribute>;

Tensor longs(const Integers& values) {
  Tensor tensor(TensorInfo{{std::ssize(values)}, DType::s64});
  std::ranges::copy(values, tensor.as<Index>().begin());
  return tensor;
}

Tensor floats(const std::vector<double>& values) { return {{{std::ssize(values)}}, values}; }

// The keys after the layout, or the reason for a skip. The inputs after the first are constants.
std::string keys_of(const std::string& op_type, const Dims& shape,
                    const std::vector<std::optional<Tensor>>& constants, const Attributes& attributes = {},
                    Index opset = onnx::newest_opset, int outputs = 1) {
  onnx::Node node = node_of(op_type, {shape}, attributes, opset);
  node.output_names.resize(outputs, "y");
  for (const std::optional<Tensor>& constant : constants) {
    node.input_names.emplace_back(constant ? "c" : "");
    node.inputs.emplace_back();
    if (constant) node.inputs.back() = onnx::Edge{constant->info(), std::make_shared<Tensor>(*constant)};
  }
  const std::string name = imported(node);
  const std::size_t layout = name.find("nchw:");
  return layout == std::string::npos ? name : name.substr(layout + 5);
}

TEST_CASE("Slice clamps ends of any size, and Split shares out a remainder") {
  constexpr Index most = std::numeric_limits<Index>::max();
  CHECK(keys_of("Slice", {4, 5}, {longs({most}), longs({-most - 1}), longs({-1}), longs({-2})}) ==
        "start=0x4:size=4x3:step=1x-2");
  CHECK(keys_of("Slice", {5}, {longs({1}), longs({most}), {}, longs({most})}) == "start=1:size=1");
  CHECK(keys_of("Slice", {5}, {}, {{"starts", Integers{-2}}, {"ends", Integers{9}}}, 9) == "start=3:size=2");
  check_contains(keys_of("Slice", {5}, {longs({0, 0}), longs({1, 1}), longs({0, -1})}), "named twice");
  CHECK(keys_of("Split", {7}, {}, {{"num_outputs", Integers{3}}}, 18, 3) == "sizes=3x3x1");
  check_contains(keys_of("Split", {7}, {}, {}, 13, 3), "must add up");
}

TEST_CASE("Squeeze without axes drops every 1, and Pad takes axes and any constant") {
  CHECK(keys_of("Squeeze", {1, 3, 1}, {}) == "to=3");
  check_contains(keys_of("Squeeze", {1, 3}, {longs({1})}), "removes an axis of 3");
  CHECK(keys_of("Pad", {2, 3}, {longs({1, -2}), floats({-INFINITY}), longs({-1})}) ==
        "pads=0x1x0x-2:value=lowest");
  CHECK(keys_of("Pad", {3}, {longs({1, 1})}, {{"mode", "wrap"}}) == "pads=1x1:mode=wrap");
  check_contains(keys_of("Pad", {3}, {longs({1, 1})}, {{"mode", "wrap"}}, 18), "mode=wrap of Pad");
}

TEST_CASE("AveragePool pads for its dilated kernel") {
  CHECK(keys_of("AveragePool", {1, 1, 6}, {},
                {{"kernel_shape", Integers{2}}, {"dilations", Integers{3}}, {"auto_pad", "SAME_LOWER"}}) ==
        "kernel=2:pad=2x1:dilation=3");
}

TEST_CASE("Resize works out axes and aspect ratios, and skips what ONNX leaves open") {
  CHECK(keys_of("Resize", {1, 2, 4}, {{}, {}, longs({6, 7})},
                {{"axes", Integers{2, 1}}, {"keep_aspect_ratio_policy", "not_larger"}}) ==
        "size=1x3x6:factor=1x1.5x1.5");
  CHECK(keys_of("Resize", {4}, {floats({2})}, {{"mode", "linear"}}, 10) ==
        "factor=2:mode=linear:coordinates=asymmetric");
  const Attributes corners{{"coordinate_transformation_mode", "align_corners"}};
  CHECK(keys_of("Resize", {4}, {{}, floats({0.5})}, corners) == "factor=0.5:coordinates=align_corners");
  CHECK(keys_of("Resize", {5}, {{}, floats({0.5})}, corners, 18) ==
        "factor=0.5:coordinates=align_corners_fractional");
  CHECK(keys_of("Resize", {5}, {{}, floats({0.5})}, corners, 19) == "factor=0.5:coordinates=align_corners");
  for (const std::string& reason :
       {keys_of("Resize", {10}, {{}, floats({0.7})}), keys_of("Resize", {4}, {floats({0.5})}, {}, 10)})
    check_contains(reason, "leaves the result open");
  check_contains(keys_of("Resize", {4}, {}), "either scales or sizes");
}

}  // namespace
}  // namespace opcts::testing
