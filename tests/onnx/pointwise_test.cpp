#include <cmath>

#include "nodes.hpp"

namespace opcts::testing {
namespace {

onnx::Node with_constant(onnx::Node node, int position, const Tensor& tensor) {
  node.input_names.resize(position + 1);
  node.inputs.resize(position + 1);
  node.input_names[position] = "constant";
  node.inputs[position] = onnx::Edge{tensor.info(), std::make_shared<Tensor>(tensor)};
  return node;
}

// Without the keys that every name has.
std::string parameters(const onnx::Node& node) {
  const std::string name = imported(node);
  const std::size_t layout = name.find("layout=nchw");
  return layout == std::string::npos ? name : name.substr(layout + 11);
}

}  // namespace

TEST_CASE("Clip's limits come from attributes or from constants, and the ends of the range are none") {
  CHECK(parameters(node_of("Clip", {{3}}, {{"min", Reals{-1}}}, 6)) == ":min=-1");
  const onnx::Node clip = node_of("Clip", {{3}}, {});
  CHECK(parameters(with_constant(clip, 2, Tensor(TensorInfo{}, {6}))) == ":max=6");
  CHECK(parameters(with_constant(clip, 1, Tensor(TensorInfo{}, {-INFINITY}))).empty());
  check_contains(imported(node_of("Clip", {{3}, {}}, {})), "not a constant");
  onnx::Node wide = clip;
  wide.inputs[0] = onnx::Edge{{{3}, DType::s32}};
  check_contains(imported(with_constant(wide, 1, Tensor({{}, DType::s32}, {16777217}))), "no f32 value");
  CHECK(parameters(node_of("Gelu", {{3}}, {{"approximate", "tanh"}})) == ":form=tanh");
}

TEST_CASE("old opsets broadcast from an axis, and flatten for softmax") {
  const Integers one{1};
  CHECK(parameters(node_of("Add", {{2, 3, 4, 5}, {3, 4}}, {{"broadcast", one}, {"axis", one}}, 6)) ==
        ":other=3x4x1");
  check_contains(imported(node_of("Add", {{2, 3}, {3, 4}}, {{"broadcast", one}, {"axis", one}}, 6)),
                 "does not fit");
  CHECK(parameters(node_of("PRelu", {{2, 3, 3}, {3}}, {}, 6)) == ":other=3x1");
  CHECK(parameters(node_of("PRelu", {{2, 3, 3}, {3}}, {}, 7)) == ":other=3");
  check_contains(imported(node_of("Softmax", {{2, 3, 4}}, {}, 12)), "shape=2x12:");
  CHECK(parameters(node_of("Softmax", {{2, 3, 4}}, {{"axis", one}}, 13)) == ":axis=1");
  check_contains(imported(node_of("Sum", {{2}, {2}, {2}, {2}}, {})), "has 4 inputs");
}

TEST_CASE("a reduction's axes move from an attribute to an input") {
  CHECK(parameters(node_of("ReduceMean", {{2, 3}}, {{"axes", Integers{-1}}}, 17)) == ":axes=-1");
  check_contains(imported(node_of("ReduceMean", {{2, 3}}, {{"axes", Integers{-1}}}, 18)),
                 "unknown attribute");
  CHECK(parameters(with_constant(node_of("ReduceMax", {{2, 3}}, {}), 1, Tensor({{1}, DType::s64}))) ==
        ":axes=0");
  CHECK(parameters(node_of("ReduceSum", {{2, 3}}, {{"noop_with_empty_axes", Integers{1}}})) == ":axes=none");
  check_contains(imported(node_of("ReduceMin", {{2, 3}, {1}}, {}, 13)), "no second input");
}

TEST_CASE("forms of quantization and normalization that the suite lacks are skips") {
  check_contains(imported(node_of("QuantizeLinear", {{4}, {2}}, {{"block_size", Integers{2}}})), "blocked");
  CHECK(parameters(node_of("QuantizeLinear", {{4}, {1}}, {{"output_dtype", Integers{3}}})) == ":to=s8");
  check_contains(imported(node_of("QuantizeLinear", {{4}, {}}, {{"precision", Integers{10}}})), "precision");
  check_contains(imported(node_of("Cast", {{4}}, {{"to", Integers{11}}})), "dtype not in the suite: double");
  check_contains(imported(node_of("LayerNormalization", {{2, 3}, {2, 3}}, {})), "input 1");
  check_contains(imported(node_of("LayerNormalization", {{2, 3}, {3}}, {{"stash_type", Integers{16}}})),
                 "stash_type");
  const std::vector<Dims> lists{{4}, {1}, {1}, {1}, {1}};
  check_contains(imported(node_of("BatchNormalization", lists, {}, 6)), "trains");
  check_contains(imported(node_of("BatchNormalization", lists, {{"spatial", Integers{0}}}, 7)), "spatial");
  check_contains(imported(node_of("BatchNormalization", lists, {})), "shape=4x1:");
}

}  // namespace opcts::testing
