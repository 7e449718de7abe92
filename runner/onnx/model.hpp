#pragma once

#include <filesystem>
#include <set>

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
  /// The inputs and outputs that the graph declares as bf16. Older test files store those as u16.
  std::set<std::string> bf16_names;
};

/// Refuses a file that is no ModelProto.
Model read_model(const std::filesystem::path& path);

/// The dtype that an attribute names by its TensorProto number. Skips one that the suite lacks.
DType dtype_numbered(Index data_type);

/// Refuses a file that is no TensorProto.
Edge read_tensor(const std::filesystem::path& path);

}  // namespace opcts::onnx
