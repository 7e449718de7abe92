#include <algorithm>

#include "opcts/core/elementwise.hpp"
#include "opcts/core/folding.hpp"
#include "opcts/runner/onnx/importer.hpp"

namespace opcts::onnx {
namespace {

bool has_further_outputs(const Node& node) {
  return node.output_names.size() > 1 && std::any_of(node.output_names.begin() + 1, node.output_names.end(),
                                                     [](const std::string& name) { return !name.empty(); });
}

Importer softmax(const std::string& op) {
  return {.attributes = {{"axis"}}, .import = [=](const Node& node) {
            const TensorInfo& input = node.input(0);
            const int axis = axis_within(node.integer("axis", node.opset < 13 ? 1 : -1), input.shape.rank());
            Case test = case_for(op, input);
            if (axis == input.shape.rank() - 1) return direct_import(test);
            if (node.opset >= 13) return direct_import(test.set("axis", axis));
            // Before opset 13 the input is a matrix whose rows begin at the axis.
            const Folding matrix = Folding::from_axis(input.shape, axis);
            Import imported =
                direct_import(test.set("shape", Dims{matrix.rows().product(), matrix.row_length()}));
            imported.outputs[0].shape = input.shape;
            return imported;
          }};
}

// Skips a parameter that differs from the case's by more than leading extents of 1.
Import import_with_parameters(const Node& node, const Case& test) {
  const std::vector<TensorInfo> wanted = test.signature().inputs;
  for (int i = 1; i < std::ssize(wanted); ++i) {
    const TensorInfo& given = node.input(i);
    const Dims both = broadcast_together(given.shape, wanted[i].shape);
    if (given.dtype != wanted[i].dtype || given.elements() != wanted[i].elements() ||
        both.product() != given.elements())
      skip(reasons::bad_input, "input {} of {} is {}, not {}", i, node.op_type, to_string(given),
           to_string(wanted[i]));
  }
  return direct_import(test);
}

Import import_layer_norm(const Node& node) {
  if (node.integer("stash_type", 1) != 1)
    skip(reasons::bad_attribute, "stash_type of {} is not float", node.op_type);
  Case test = case_for("layer_norm", node.input(0));
  test.set("axis", node.integer("axis", -1)).set("epsilon", Reals{node.real("epsilon", 1e-5F)});
  test.set("bias", node.has_input(2) ? 1 : 0).set("statistics", has_further_outputs(node) ? 1 : 0);
  return import_with_parameters(node, test);
}

Import import_batch_norm(const Node& node) {
  // Before opset 14, training has other outputs, which the specification does not define.
  if ((node.opset < 7 && node.integer("is_test", 0) == 0) ||
      (node.opset < 14 && node.output_names.size() > 1))
    skip(reasons::ambiguous, "{} trains in opset {}", node.op_type, node.opset);
  if (node.integer("spatial", 1) != 1) skip(reasons::bad_attribute, "spatial of {} is not 1", node.op_type);
  const TensorInfo& input = node.input(0);
  Case test = case_for("batch_norm", input);
  if (input.shape.rank() == 1) test.set("shape", Dims{input.shape[0], 1});
  test.set("epsilon", Reals{node.real("epsilon", 1e-5F)});
  if (node.input(1).dtype != input.dtype) test.set_text("parameters", "f32");
  if (node.flag("training_mode")) test.set("training", 1).set("momentum", Reals{node.real("momentum", 0.9F)});
  Import imported = import_with_parameters(node, test);
  for (Import::Output& output : imported.outputs) output.shape = {output.shape.product()};
  imported.outputs[0].shape = input.shape;
  return imported;
}

}  // namespace

void add_normalization(Registry<Importer>& registry) {
  registry.add("Softmax", softmax("softmax"));
  registry.add("LogSoftmax", softmax("log_softmax"));
  registry.add("LayerNormalization", {.first_opset = 17,
                                      .max_inputs = 3,
                                      .attributes = {{"axis"}, {"epsilon"}, {"stash_type"}},
                                      .import = import_layer_norm});
  registry.add("BatchNormalization", {.max_inputs = 5,
                                      .attributes = {{"epsilon"},
                                                     {"momentum"},
                                                     {"consumed_inputs", 1, 5},
                                                     {"is_test", 1, 6},
                                                     {"spatial", 1, 8},
                                                     {"training_mode", 14}},
                                      .import = import_batch_norm});
}

}  // namespace opcts::onnx
