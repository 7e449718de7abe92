#pragma once

#include "opcts/runner/onnx/importer.hpp"

// Shapes, and the small constants that shapes are computed from, for nodes that make no case. libonnx cannot
// give them: its schemas end at an older opset.
namespace opcts::onnx {

/// The outputs of a node that makes a case, with no data.
std::vector<Edge> edges_of(const Import& imported);

/// The node's first outputs, as far as they can be told. They have data if they are small, and so are the
/// inputs that they come from.
std::vector<Edge> infer_outputs(const Node& node);

/// Shape and Size.
bool reads_only_shape(const Node& node);
/// False where constant inputs do not make constant outputs: random numbers, subgraphs and other domains.
bool can_be_constant(const Node& node);

}  // namespace opcts::onnx
