#include "nodes.hpp"

namespace opcts::testing {
namespace {

// A node whose inputs are all constants.
onnx::Node node_with(const std::string& op_type, const std::vector<Tensor>& inputs) {
  onnx::Node node = node_of(op_type, {}, {});
  for (const Tensor& input : inputs) {
    node.input_names.emplace_back("x");
    node.inputs.emplace_back(onnx::Edge{input.info(), std::make_shared<Tensor>(input)});
  }
  return node;
}

Tensor blank(const Dims& shape, DType dtype) { return Tensor(TensorInfo{shape, dtype}); }
Tensor listed(DType dtype, const std::vector<double>& values) {
  return {{{std::ssize(values)}, dtype}, values};
}

TEST_CASE("Conv takes one spatial axis and auto_pad, and Gemm its scales") {
  CHECK(imported(node_of("Conv", {{1, 4, 7}, {6, 2, 2}},
                         {{"auto_pad", "SAME_LOWER"}, {"group", Integers{2}}, {"strides", Integers{2}}})) ==
        "conv:shape=1x4x1x7:dtype=f32:layout=nchw:kernel=1x2:stride=1x2:pad=0x1x0x0:channels=6:groups=2");
  check_contains(imported(node_of("Conv", {{1, 1, 7}, {1, 1, 2}}, {{"kernel_shape", Integers{3}}})),
                 "kernel_shape");
  CHECK(imported(node_of("Gemm", {{3, 2}, {3, 4}, {}}, {{"transA", Integers{1}}, {"beta", Reals{0.5}}})) ==
        "gemm:shape=3x2:dtype=f32:layout=nchw:weights=3x4:transpose_input=1:bias=scalar:beta=0.5");
  CHECK(onnx::import_node(node_of("MatMul", {{3}, {3}}, {})).outputs[0].shape == Dims{});
}

TEST_CASE("signed weights for an unsigned input move by 128, with their zero point") {
  const onnx::Import conv = onnx::import_node(node_with(
      "QLinearConv", {blank({1, 1, 1, 1}, DType::u8), listed(DType::f32, {0.5}), listed(DType::u8, {3}),
                      blank({2, 1, 1, 1}, DType::s8), listed(DType::f32, {2, 4}), listed(DType::s8, {-1, -1}),
                      listed(DType::f32, {8}), listed(DType::u8, {5}), blank({2}, DType::s32)}));
  CHECK(
      conv.test.name() ==
      "conv:shape=1x1x1x1:dtype=qu8:layout=nchw:scale=0.5:zero=3:kernel=1:channels=2:bias=1:weight_scale=2x4:"
      "weight_zero=127:out_scale=8:out_zero=5");
  CHECK(conv.inputs[1].position == 3);
  CHECK(conv.inputs[2].position == 8);
  Tensor weights = listed(DType::s8, {-128, 127});
  conv.inputs[1].translate(weights);
  CHECK(weights == listed(DType::u8, {0, 255}));
}

TEST_CASE("quantization that a case cannot hold is a skip") {
  const Tensor bytes = blank({2, 2}, DType::u8);
  const Tensor one = listed(DType::f32, {1});
  const Tensor zero = listed(DType::u8, {0});
  CHECK(imported(node_with("MatMulInteger", {bytes, bytes})) ==
        "matmul:shape=2x2:dtype=qu8:layout=nchw:weights=2x2:raw=1");
  check_contains(imported(node_with("MatMulInteger", {bytes, bytes, listed(DType::u8, {1, 2})})),
                 "varies along");
  check_contains(imported(node_with("MatMulInteger", {bytes, blank({2, 2}, DType::s16)})), "a tensor of s16");
  check_contains(
      imported(node_with("QLinearMatMul", {bytes, one, zero, bytes, one, zero, one, listed(DType::s8, {0})})),
      "differ in sign");
}

}  // namespace
}  // namespace opcts::testing
