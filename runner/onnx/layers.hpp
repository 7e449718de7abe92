#pragma once

#include "opcts/core/case.hpp"
#include "opcts/runner/onnx/model.hpp"

namespace opcts::onnx {

/// The value of each symbolic dimension.
using Extents = std::map<std::string, Index>;

struct Uncovered {
  std::string op_type;
  std::string name;
  std::string reason;
};

struct Layers {
  /// In the graph's order, with repeats.
  std::vector<Case> cases;
  std::vector<Uncovered> uncovered;
  /// Those that read only weights and shapes, so that a runtime computes them once.
  std::size_t constant_nodes = 0;
};

/// Carries shapes from the inputs through the graph. Refuses a graph in which a node reads what nothing gave.
Layers layers_of(const Model& model, const Extents& extents);

}  // namespace opcts::onnx
