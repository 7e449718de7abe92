#pragma once

#include <filesystem>

#include "opcts/runner/onnx/node.hpp"

// ONNX's files. model.cpp alone sees protobuf.
namespace opcts::onnx {

struct Model {
  struct Input {
    std::string name;
    /// Not a sequence, a map or an optional.
    bool is_tensor = true;
  };

  /// In the graph's order and not yet bound, less the Constant nodes.
  std::vector<Node> nodes;
  /// Initializers, and the outputs of Constant nodes.
  std::map<std::string, Edge> constants;
  /// What the caller supplies: the graph's inputs that have no initializer.
  std::vector<Input> inputs;
  std::vector<std::string> outputs;
};

/// Refuses a file that is no ModelProto.
Model read_model(const std::filesystem::path& path);

/// Refuses a file that is no TensorProto.
Edge read_tensor(const std::filesystem::path& path);

}  // namespace opcts::onnx
