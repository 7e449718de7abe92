#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "opcts/core/errors.hpp"
#include "opcts/core/key.hpp"
#include "opcts/core/tensor.hpp"

namespace opcts::onnx {

/// Throws Unsupported with "REASON: DETAIL". Skips are counted by their reason.
template <class... Args>
[[noreturn]] void skip(std::string_view reason, fmt::format_string<const Args&...> detail,
                       const Args&... arguments) {
  throw Unsupported(fmt::format("{}: {}", reason, fmt::format(detail, arguments...)));
}

/// A tensor in a graph.
struct Edge {
  TensorInfo info;
  /// Null where only the shape and dtype are known.
  std::shared_ptr<const Tensor> data;
  /// If not empty, the reason for a skip: opcts has no tensor like this one.
  std::string unsupported;
  /// An unsupported tensor may still have a shape. Its dtype is then a stand-in: u8 for bool, or else f32.
  bool has_shape = true;
};

/// One number is a list of one. Tensors, graphs and the like are `monostate`.
using Attribute = std::variant<std::monostate, Integers, Reals, std::string>;

/// One node of a model, free of protobuf. Accessors skip a node that lacks what they ask for.
struct Node {
  std::string op_type;
  /// Empty for ONNX's own operators.
  std::string domain;
  /// The version of its domain that the model imports.
  Index opset = 0;
  std::map<std::string, Attribute> attributes;
  /// An empty name stands for an optional tensor that is left out.
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;
  /// One for each input name, after bind().
  std::vector<std::optional<Edge>> inputs;
  /// What the file calls the node. May be empty.
  std::string label;
  /// The attribute that is a tensor, if there is one.
  Edge tensor_attribute{.has_shape = false};

  /// Looks the inputs up by name.
  void bind(const std::map<std::string, Edge>& edges);

  bool has_input(int position) const { return position < std::ssize(inputs) && inputs[position]; }
  const TensorInfo& input(int position) const;
  /// An input that acts as a parameter, so that its data must be known.
  const Tensor& constant(int position) const;
  Integers constant_integers(int position) const;

  bool has(const std::string& name) const { return attributes.contains(name); }
  /// Without a fallback, the attribute is required.
  Index integer(const std::string& name, std::optional<Index> fallback = {}) const;
  /// 0 or 1, and 0 if absent.
  bool flag(const std::string& name) const;
  /// Exactly `length` integers; `fallback` stands for each.
  Integers integers(const std::string& name, int length, std::optional<Index> fallback = {}) const;
  /// A required list of any length.
  const Integers& integer_list(const std::string& name) const;
  float real(const std::string& name, std::optional<float> fallback = {}) const;
  /// A required list of any length.
  const Reals& real_list(const std::string& name) const;
  /// One of `words`; the first if absent.
  std::string word(const std::string& name, const std::vector<std::string>& words) const;
};

namespace reasons {
constexpr std::string_view bad_attribute = "unknown attribute value";
constexpr std::string_view bad_input = "unsupported input";
constexpr std::string_view ambiguous = "the specification leaves the result open";
}  // namespace reasons

}  // namespace opcts::onnx
