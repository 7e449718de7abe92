#include "opcts/runner/onnx/importer.hpp"
#include "opcts/runner/onnx/model.hpp"

namespace opcts::onnx {
namespace {

// saturate and round_mode are known, and apply only to 8-bit floats.
Import import_cast_to(const Node& node, DType to) {
  Import imported = direct_import(case_for("cast", node.input(0)).set_text("to", to_string(to)));
  // ONNX's own examples dropped the low half of an f32 until opset 19.
  imported.stored_accuracy.rounds_to_nearest = to != DType::bf16 || node.opset >= 19;
  return imported;
}

Import import_cast(const Node& node) { return import_cast_to(node, dtype_numbered(node.integer("to"))); }
Import import_cast_like(const Node& node) { return import_cast_to(node, node.input(1).dtype); }

// The output's dtype is that of input `like_output`, or else output_dtype, or else u8.
Import import_linear(const Node& node, const std::string& op, int like_output) {
  if (node.integer("block_size", 0) != 0) skip(reasons::bad_attribute, "{} is blocked", node.op_type);
  std::vector inputs{node.input(0), node.input(1)};
  if (node.has_input(2)) inputs.push_back(node.input(2));
  Case test(contracts().at(op));
  if (inputs[1].elements() == 1) {
    for (TensorInfo& parameter : std::span(inputs).subspan(1)) {
      if (parameter.elements() == 1) parameter.shape = {};
    }
  } else {
    test.set("axis", node.integer("axis", 1));
  }
  if (const Index to = node.integer("output_dtype", 0); to != 0) {
    if (node.has_input(like_output) && node.input(like_output).dtype != dtype_numbered(to))
      skip(reasons::bad_attribute, "output_dtype of {} is not the dtype of its input {}", node.op_type,
           like_output);
    test.set_text("to", to_string(dtype_numbered(to)));
  }
  if (const Index precision = node.integer("precision", 0);
      precision != 0 && dtype_numbered(precision) != DType::f32)
    skip(reasons::bad_attribute, "precision of {} is not float", node.op_type);
  test.describe_inputs(inputs);
  return direct_import(test);
}

}  // namespace

void add_conversion(Registry<Importer>& registry) {
  registry.add("Cast", {.first_opset = 6,
                        .attributes = {{"to"}, {"saturate", 19}, {"round_mode", 24}},
                        .import = import_cast});
  registry.add("CastLike", {.first_opset = 15,
                            .max_inputs = 2,
                            .attributes = {{"saturate", 19}, {"round_mode", 24}},
                            .import = import_cast_like});
  registry.add(
      "QuantizeLinear",
      {.first_opset = 10,
       .max_inputs = 3,
       .attributes =
           {{"axis", 13}, {"saturate", 19}, {"block_size", 21}, {"output_dtype", 21}, {"precision", 23}},
       .import = [](const Node& node) { return import_linear(node, "quantize", 2); }});
  registry.add("DequantizeLinear",
               {.first_opset = 10,
                .max_inputs = 3,
                .attributes = {{"axis", 13}, {"block_size", 21}, {"output_dtype", 23}},
                .import = [](const Node& node) { return import_linear(node, "dequantize", 1); }});
}

}  // namespace opcts::onnx
