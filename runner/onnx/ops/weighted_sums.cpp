#include <algorithm>

#include "opcts/runner/onnx/spatial.hpp"

// Conv, MatMul and Gemm, and the quantized and integer forms of the first two.
namespace opcts::onnx {
namespace {

constexpr int absent = -1;

/// Where a node has each of its inputs.
struct Form {
  int weights = 1;
  int bias = absent;
  int input_zero = absent;
  int weights_zero = absent;
  /// Each scale comes just before its zero point.
  int output_zero = absent;

  bool is_float() const { return input_zero == absent; }
  bool is_raw() const { return !is_float() && output_zero == absent; }
};

constexpr Form plain{.bias = 2};
constexpr Form integer{.input_zero = 2, .weights_zero = 3};
constexpr Form linear{.weights = 3, .bias = 8, .input_zero = 2, .weights_zero = 5, .output_zero = 7};

bool has_bias(const Node& node, const Form& form) { return form.bias != absent && node.has_input(form.bias); }

// Our tensors are all signed or all unsigned. One of the other kind moves by 128, and so does its zero point.
Index shift_between(const Node& node, DType from, DType to) {
  if (from != DType::u8 && from != DType::s8)
    skip(reasons::bad_input, "{} has a tensor of {}", node.op_type, to_string(from));
  if (from == to) return 0;
  return to == DType::u8 ? 128 : -128;
}

Translation shifted_to(DType dtype) {
  return [dtype](Tensor& tensor) {
    Tensor shifted(TensorInfo{tensor.shape(), dtype});
    for (Index i = 0; i < tensor.size(); ++i) shifted.set_bits(i, tensor.bits(i) ^ 0x80U);
    tensor = std::move(shifted);
  };
}

// One value if they are all equal.
std::vector<double> parameter(const Node& node, int position, bool may_vary) {
  std::vector<double> values = node.constant(position).values();
  if (!values.empty() && std::ranges::count(values, values[0]) == std::ssize(values)) values.resize(1);
  const Dims& shape = node.input(position).shape;
  const bool is_by_channel = may_vary && shape.rank() > 0 && shape[shape.rank() - 1] == std::ssize(values);
  if (values.size() != 1 && !is_by_channel)
    skip(reasons::bad_input, "input {} of {} varies along an axis", position, node.op_type);
  return values;
}

void set_quantization(Case& test, const Node& node, const Form& form) {
  const DType stored = node.input(0).dtype;
  test.set_text("dtype", stored == DType::u8 ? "qu8" : "qs8");
  const auto set = [&](const std::string& prefix, int zero, DType dtype) {
    const Index shift = shift_between(node, dtype, stored);
    test.set(prefix + "zero",
             shift + (node.has_input(zero) ? static_cast<Index>(parameter(node, zero, false)[0]) : 0));
    if (form.is_raw()) return;
    const std::vector<double> scales = parameter(node, zero - 1, prefix == "weight_");
    test.set(prefix + "scale", Reals(scales.begin(), scales.end()));
  };
  set("", form.input_zero, stored);
  set("weight_", form.weights_zero, node.input(form.weights).dtype);
  if (form.is_raw()) {
    test.set("raw", 1);
  } else {
    set("out_", form.output_zero, node.input(form.output_zero).dtype);
  }
}

/// Sets the keys that the node's tensors decide. `inputs` are its data and weights, in our shapes.
void describe(Case& test, const Node& node, const Form& form, std::vector<TensorInfo> inputs) {
  if (has_bias(node, form)) inputs.push_back(node.input(form.bias));
  if (!form.is_float()) {
    set_quantization(test, node, form);
    inputs[1].dtype = inputs[0].dtype;
  }
  test.describe_inputs(inputs);
}

Import bound(Import imported, const Node& node, const Form& form) {
  imported.inputs[1].position = form.weights;
  if (has_bias(node, form)) imported.inputs[2].position = form.bias;
  const DType stored = node.input(0).dtype;
  if (node.input(form.weights).dtype != stored) imported.inputs[1].translate = shifted_to(stored);
  if (form.output_zero != absent && node.input(form.output_zero).dtype != stored)
    skip(reasons::bad_input, "the input and the output of {} differ in sign", node.op_type);
  return imported;
}

Import import_conv(const Node& node, const Form& form) {
  const std::vector<TensorInfo> inputs{image_input(node, 0), image_input(node, form.weights)};
  const Size2 kernel{inputs[1].image().h, inputs[1].image().w};
  if (node.has("kernel_shape") && spatial_pair(node, "kernel_shape", 1) != kernel)
    skip(reasons::bad_attribute, "kernel_shape of {} is not that of its weights", node.op_type);
  Case test = case_for("conv", inputs[0]);
  set_sliding(test, padded_sliding_of(node, kernel));
  test.set("groups", node.integer("group", 1));
  describe(test, node, form, inputs);
  return bound(spatial_import(node, test), node, form);
}

Import import_matmul(const Node& node, const Form& form) {
  const std::vector<TensorInfo> inputs{node.input(0), node.input(form.weights)};
  Case test = case_for("matmul", inputs[0]);
  describe(test, node, form, inputs);
  Import imported = bound(direct_import(test), node, form);
  if (inputs[0].shape.rank() == 1 && inputs[1].shape.rank() == 1) imported.outputs[0].shape = {};
  return imported;
}

Import import_gemm(const Node& node) {
  Case test = case_for("gemm", node.input(0));
  test.set("transpose_input", node.integer("transA", 0) != 0 ? 1 : 0);
  test.set("transpose_weights", node.integer("transB", 0) != 0 ? 1 : 0);
  test.set("alpha", Reals{node.real("alpha", 1)}).set("beta", Reals{node.real("beta", 1)});
  describe(test, node, plain, {node.input(0), node.input(1)});
  return direct_import(test);
}

}  // namespace

void add_weighted_sums(Registry<Importer>& registry) {
  const auto add_conv = [&](const std::string& op_type, Index first_opset, int max_inputs, Form form) {
    registry.add(op_type, {first_opset,
                           max_inputs,
                           {{"auto_pad"}, {"dilations"}, {"group"}, {"kernel_shape"}, {"pads"}, {"strides"}},
                           [form](const Node& node) { return import_conv(node, form); }});
  };
  add_conv("Conv", 1, 3, plain);
  add_conv("ConvInteger", 10, 4, integer);
  add_conv("QLinearConv", 10, 9, linear);

  const auto add_matmul = [&](const std::string& op_type, Index first_opset, int max_inputs, Form form) {
    registry.add(op_type, {first_opset, max_inputs, {}, [form](const Node& node) {
                             return import_matmul(node, form);
                           }});
  };
  add_matmul("MatMul", 1, 2, plain);
  add_matmul("MatMulInteger", 10, 4, integer);
  add_matmul("QLinearMatMul", 10, 8, linear);

  // `broadcast` only permits what later opsets always do.
  registry.add("Gemm", {.max_inputs = 3,
                        .attributes = {{"alpha"}, {"beta"}, {"transA"}, {"transB"}, {"broadcast", 1, 6}},
                        .import = import_gemm});
}

}  // namespace opcts::onnx
