#pragma once

#include "opcts/runner/onnx/importer.hpp"

// Lists of integers that were attributes in early opsets and are inputs in later ones.
namespace opcts::onnx {

/// The attribute `name` before the opset `input_since`, and the input at `position` from then on.
std::optional<Integers> optional_list(const Node& node, const std::string& name, int position,
                                      Index input_since);
Integers required_list(const Node& node, const std::string& name, int position, Index input_since);

/// `axes` counted from 0, or the first `count` axes without it. Refuses a repeat.
std::vector<int> distinct_axes(const std::optional<Integers>& axes, std::size_t count, int rank);

}  // namespace opcts::onnx
