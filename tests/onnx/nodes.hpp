#pragma once

#include "opcts/runner/onnx/importer.hpp"
#include "support/checks.hpp"

namespace opcts::testing {

/// A bound node whose inputs are f32 tensors of these shapes, with no data.
inline onnx::Node node_of(const std::string& op_type, const std::vector<Dims>& shapes,
                          const std::map<std::string, onnx::Attribute>& attributes,
                          Index opset = onnx::newest_opset) {
  onnx::Node node{.op_type = op_type, .opset = opset, .attributes = attributes};
  node.input_names.resize(shapes.size(), "x");
  for (const Dims& shape : shapes) node.inputs.emplace_back(onnx::Edge{{shape}});
  return node;
}

/// The name of the node's case, or the reason for its skip.
inline std::string imported(const onnx::Node& node) {
  try {
    return onnx::import_node(node).test.name();
  } catch (const Unsupported& skip) {
    return skip.what();
  }
}

}  // namespace opcts::testing
