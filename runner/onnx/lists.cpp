#include "opcts/runner/onnx/lists.hpp"

#include <algorithm>

#include "opcts/core/axis_lists.hpp"

namespace opcts::onnx {

std::optional<Integers> optional_list(const Node& node, const std::string& name, int position,
                                      Index input_since) {
  if (node.opset >= input_since)
    return node.has_input(position) ? std::optional(node.constant_integers(position)) : std::nullopt;
  if (node.has_input(position))
    skip(reasons::bad_input, "{} has no input {} in opset {}", node.op_type, position, node.opset);
  return node.has(name) ? std::optional(node.integer_list(name)) : std::nullopt;
}

Integers required_list(const Node& node, const std::string& name, int position, Index input_since) {
  std::optional<Integers> list = optional_list(node, name, position, input_since);
  if (!list) skip(reasons::bad_input, "{} lacks {}", node.op_type, name);
  return *std::move(list);
}

std::vector<int> distinct_axes(const std::optional<Integers>& axes, std::size_t count, int rank) {
  if (rank > max_rank) refuse("rank {} is past the limit of {}", rank, max_rank);
  std::vector<int> counted;
  for (std::size_t i = 0; i < (axes ? axes->size() : count); ++i) {
    const int axis = axis_within(axes ? (*axes)[i] : static_cast<Index>(i), rank);
    if (std::ranges::count(counted, axis) > 0) refuse("axis {} is named twice", axis);
    counted.push_back(axis);
  }
  return counted;
}

}  // namespace opcts::onnx
