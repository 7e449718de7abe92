#pragma once

#include <functional>
#include <string>
#include <vector>

#include "opcts/core/backend.hpp"
#include "opcts/runner/onnx/node.hpp"

namespace opcts::onnx {

/// The newest version of ONNX's own operator set whose changes the importers know.
constexpr Index newest_opset = 25;

/// Rewrites a tensor's values from ONNX's convention to ours. It may change the tensor in place.
using Translation = std::function<void(Tensor&)>;

/// A node as a case. It takes shapes and constant inputs only; data passes through the translations later.
struct Import {
  struct Input {
    /// Among the node's inputs.
    int position = 0;
    Translation translate;
  };
  struct Output {
    /// As ONNX has it. Our tensor has as many elements, in the same order.
    Dims shape;
    DType dtype = DType::f32;
    Translation translate;
    /// An absolute error that a stored output may have beyond a device's.
    double further_error = 0;
  };

  Case test;
  /// One for each input of the case.
  std::vector<Input> inputs;
  /// One for each output of the case, which are the node's outputs in the same order.
  std::vector<Output> outputs;
  /// What a stored output may have been computed with.
  Accuracy stored_accuracy;
  /// If not empty, the point on which some of ONNX's vectors part from its runtimes, which the case follows.
  /// A stored output that differs is then a skip.
  std::string dispute;
};

/// An attribute, and the opsets in which its operator has it.
struct KnownAttribute {
  std::string name;
  Index first_opset = 1;
  Index last_opset = newest_opset;
};

/// How one ONNX operator becomes a case.
struct Importer {
  Index first_opset = 1;
  int max_inputs = 1;
  /// A node with any other attribute is skipped.
  std::vector<KnownAttribute> attributes;
  std::function<Import(const Node&)> import;
};

/// By op_type. Each file in ops/ adds one family.
Registry<Importer>& importers();

/// Skips a node whose operator, opset or attribute names are not known. Needs no inputs.
const Importer& importer_for(const Node& node);

/// Skips a bound node that is no legal case.
Import import_node(const Node& node);

/// `op` with the first input's shape and dtype.
Case case_for(std::string_view op, const TensorInfo& input);

/// The usual import: the case's inputs are the node's first ones, and its outputs are ONNX's as they are.
Import direct_import(Case test);

/// ONNX's tensor as ours: the same elements in `wanted`'s shape, and integers in its width.
Tensor translated(Tensor tensor, const Translation& translate, const TensorInfo& wanted);

}  // namespace opcts::onnx
