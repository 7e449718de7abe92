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

  /// What the file says of a tensor.
  struct Declaration {
    Edge edge;
    /// By axis, the extents that are names. One with no name is called TENSOR:AXIS.
    std::map<int, std::string> symbols;
  };

  /// In the graph's order and not yet bound, less the Constant nodes.
  std::vector<Node> nodes;
  /// Initializers, and the outputs of Constant nodes.
  std::map<std::string, Edge> constants;
  /// What the caller supplies: the graph's inputs that have no initializer.
  std::vector<Input> inputs;
  std::vector<std::string> outputs;
  /// For every input, and for whichever other tensors the file describes.
  std::map<std::string, Declaration> declared;
};

/// Left out, a constant has data only if it is small enough to be a parameter.
enum class Weights : std::uint8_t { loaded, left_out };

/// Refuses a file that is no ModelProto.
Model read_model(const std::filesystem::path& path, Weights weights = Weights::loaded);

/// A scalar of one of TensorProto's data types, with no data.
Edge edge_of_type(Index data_type);

/// The dtype that an attribute names by its TensorProto number. Skips one that the suite lacks.
DType dtype_numbered(Index data_type);

/// Refuses a file that is no TensorProto.
Edge read_tensor(const std::filesystem::path& path);

}  // namespace opcts::onnx
