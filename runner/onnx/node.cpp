#include "opcts/runner/onnx/node.hpp"

#include <algorithm>

namespace opcts::onnx {
namespace {

template <class Type>
const Type& attribute(const Node& node, const std::string& name) {
  const auto found = node.attributes.find(name);
  if (found == node.attributes.end()) skip(reasons::bad_attribute, "{} lacks {}", node.op_type, name);
  const Type* value = std::get_if<Type>(&found->second);
  if (value == nullptr) skip(reasons::bad_attribute, "{} of {} has the wrong type", name, node.op_type);
  return *value;
}

const Edge& edge(const Node& node, int position) {
  if (position < std::ssize(node.inputs)) {
    if (const std::optional<Edge>& input = node.inputs[position]) {
      if (!input->unsupported.empty()) throw Unsupported(input->unsupported);
      return *input;
    }
  }
  skip(reasons::bad_input, "{} lacks its input {}", node.op_type, position);
}

}  // namespace

void Node::bind(const std::map<std::string, Edge>& edges) {
  inputs.assign(input_names.size(), std::nullopt);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (input_names[i].empty()) continue;
    const auto found = edges.find(input_names[i]);
    if (found == edges.end()) refuse("nothing gives the input '{}' of {}", input_names[i], op_type);
    inputs[i] = found->second;
  }
}

const TensorInfo& Node::input(int position) const { return edge(*this, position).info; }

const Tensor& Node::constant(int position) const {
  const Edge& source = edge(*this, position);
  if (!source.data) skip(reasons::bad_input, "input {} of {} is not a constant", position, op_type);
  return *source.data;
}

Integers Node::constant_integers(int position) const {
  const Tensor& tensor = constant(position);
  if (is_float(tensor.dtype())) skip(reasons::bad_input, "input {} of {} is not integers", position, op_type);
  if (tensor.dtype() == DType::s64) return {tensor.as<Index>().begin(), tensor.as<Index>().end()};
  const std::vector<double> values = tensor.values();
  return {values.begin(), values.end()};
}

Index Node::integer(const std::string& name, std::optional<Index> fallback) const {
  return integers(name, 1, fallback)[0];
}

bool Node::flag(const std::string& name) const {
  const Index value = integer(name, 0);
  if (value != 0 && value != 1) skip(reasons::bad_attribute, "{}={} of {}", name, value, op_type);
  return value == 1;
}

Integers Node::integers(const std::string& name, int length, std::optional<Index> fallback) const {
  if (!has(name) && fallback) return Integers(length, *fallback);
  const Integers& values = integer_list(name);
  if (std::ssize(values) != length)
    skip(reasons::bad_attribute, "{} of {} has {} numbers, not {}", name, op_type, values.size(), length);
  return values;
}

const Integers& Node::integer_list(const std::string& name) const { return attribute<Integers>(*this, name); }

float Node::real(const std::string& name, std::optional<float> fallback) const {
  if (!has(name) && fallback) return *fallback;
  const Reals& values = real_list(name);
  if (values.size() != 1) skip(reasons::bad_attribute, "{} of {} is not one number", name, op_type);
  return values[0];
}

const Reals& Node::real_list(const std::string& name) const { return attribute<Reals>(*this, name); }

std::string Node::word(const std::string& name, const std::vector<std::string>& words) const {
  if (!has(name)) return words.front();
  const auto& value = attribute<std::string>(*this, name);
  if (std::ranges::find(words, value) == words.end())
    skip(reasons::bad_attribute, "{}={} of {}", name, value.substr(0, 80), op_type);
  return value;
}

}  // namespace opcts::onnx
