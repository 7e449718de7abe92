#include "opcts/core/elementwise.hpp"
#include "opcts/runner/onnx/importer.hpp"

namespace opcts::onnx {
namespace {

std::vector<TensorInfo> inputs_of(const Node& node) {
  std::vector<TensorInfo> inputs{node.input(0)};
  for (int i = 1; i < std::ssize(node.inputs); ++i) inputs.push_back(node.input(i));
  return inputs;
}

Import import_as(const std::string& op, const std::vector<TensorInfo>& inputs) {
  Case test(contracts().at(op));
  test.describe_inputs(inputs);
  return direct_import(test);
}

// Before opset 7 the second input lines up with the first from `axis` on, and not with its last axes.
Dims aligned_at(const Dims& shape, const Dims& first, Index axis) {
  if (shape.product() == 1) return {};
  const int begin = axis_within(axis, first.rank());
  if (begin + shape.rank() > first.rank())
    skip(reasons::bad_input, "{} does not fit in {} from axis {}", to_string(shape), to_string(first), axis);
  Dims aligned = Dims::filled(first.rank() - begin, 1);
  for (int i = 0; i < shape.rank(); ++i) aligned[i] = shape[i];
  return aligned;
}

Importer arithmetic(const std::string& op) {
  return {.max_inputs = 2,
          .attributes = {{"consumed_inputs", 1, 5}, {"broadcast", 1, 6}, {"axis", 1, 6}},
          .import = [=](const Node& node) {
            std::vector inputs{node.input(0), node.input(1)};
            if (node.flag("broadcast") && node.has("axis"))
              inputs[1].shape = aligned_at(inputs[1].shape, inputs[0].shape, node.integer("axis"));
            return import_as(op, inputs);
          }};
}

Importer variadic(const std::string& op) {
  return {.max_inputs = 3, .attributes = {{"consumed_inputs", 1, 5}}, .import = [=](const Node& node) {
            return import_as(op, inputs_of(node));
          }};
}

Import import_prelu(const Node& node) {
  std::vector inputs{node.input(0), node.input(1)};
  // Before opset 7 a list has one slope for each channel.
  if (node.opset < 7 && inputs[1].shape.rank() == 1 && inputs[0].shape.rank() > 1)
    inputs[1].shape = aligned_at(inputs[1].shape, inputs[0].shape, 1);
  return import_as("prelu", inputs);
}

}  // namespace

void add_binary(Registry<Importer>& registry) {
  registry.add("Add", arithmetic("add"));
  registry.add("Sub", arithmetic("sub"));
  registry.add("Mul", arithmetic("mul"));
  registry.add("Div", arithmetic("div"));
  registry.add("Sum", variadic("add"));
  registry.add("Min", variadic("min"));
  registry.add("Max", variadic("max"));
  registry.add("PRelu", {.max_inputs = 2, .attributes = {{"consumed_inputs", 1, 5}}, .import = import_prelu});
}

}  // namespace opcts::onnx
