#include "opcts/runner/onnx/inference.hpp"

#include <algorithm>
#include <cmath>

#include "opcts/core/elementwise.hpp"
#include "opcts/core/number.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/runner/onnx/inputs.hpp"
#include "opcts/runner/onnx/lists.hpp"
#include "opcts/runner/onnx/model.hpp"

namespace opcts::onnx {
namespace {

// Far more than any shape holds, and little enough that no weight is worth computing.
constexpr Index max_folded_elements = 4096;

// ONNX's numbers for these types.
constexpr int type_f32 = 1;
constexpr int type_u8 = 2;
constexpr int type_s64 = 7;
constexpr int type_bool = 9;

using Edges = std::vector<Edge>;
using Rule = std::function<Edges(const Node&)>;

bool is_small(const TensorInfo& info) { return info.elements() <= max_folded_elements; }

bool has_all_data(const Node& node) {
  return std::ranges::all_of(
      node.inputs, [](const auto& input) { return !input || (input->data && is_small(input->info)); });
}

const Edge& edge_at(const Node& node, int position) {
  if (position < std::ssize(node.inputs)) {
    if (const std::optional<Edge>& edge = node.inputs[position]; edge && edge->has_shape) return *edge;
  }
  skip(reasons::bad_input, "input {} of {} has no shape", position, node.op_type);
}

// The node with other dtypes' stand-ins taken at their word.
Node with_stand_ins(Node node) {
  for (std::optional<Edge>& input : node.inputs) {
    if (input && input->has_shape) input->unsupported.clear();
  }
  return node;
}

Integers integers_at(const Node& node, int position) {
  return with_stand_ins(node).constant_integers(position);
}

Edge shaped(Edge like, const Dims& shape) {
  like.info.shape = shape;
  like.info.validate();
  like.data = nullptr;
  return like;
}

Edge filled(Edge edge, const std::function<Bits(Index element)>& bits) {
  if (!is_small(edge.info)) return edge;
  const auto tensor = std::make_shared<Tensor>(edge.info);
  for (Index i = 0; i < tensor->size(); ++i) tensor->set_bits(i, bits(i));
  edge.data = tensor;
  return edge;
}

Dims broadcast_shape(const Node& node) {
  Dims shape;
  for (int i = 0; i < std::ssize(node.inputs); ++i)
    shape = broadcast_together(shape, edge_at(node, i).info.shape);
  return shape;
}

// What an input gives one element of a tensor of `shape` that it is broadcast or tiled to.
Bits bits_for(const Edge& input, Index element, const Dims& shape) {
  const Dims at = unravel(element, shape);
  const Dims& own = input.info.shape;
  Index index = 0;
  for (int axis = 0; axis < own.rank(); ++axis)
    index = index * own[axis] + at[axis + shape.rank() - own.rank()] % own[axis];
  return input.data->bits(index);
}

double number_for(const Edge& input, Index element, const Dims& shape) {
  return decode(input.info.dtype, bits_for(input, element, shape));
}

// `formula` of the first and the last input, as a tensor like `like`.
Edges combine(const Node& node, const Edge& like, double (*formula)(double, double)) {
  const Edge output = shaped(like, broadcast_shape(node));
  if (!has_all_data(node) || formula == nullptr) return {output};
  const Edge& first = edge_at(node, 0);
  const Edge& last = edge_at(node, static_cast<int>(node.inputs.size()) - 1);
  return {filled(output, [&](Index i) {
    const Dims& shape = output.info.shape;
    const double result = formula(number_for(first, i, shape), number_for(last, i, shape));
    return encode(output.info.dtype, is_float(output.info.dtype) ? result : std::trunc(result));
  })};
}

Rule arithmetic(double (*formula)(double, double)) {
  return [formula](const Node& node) { return combine(node, edge_at(node, 0), formula); };
}

template <class Test>
Edges logic(const Node& node) {
  return combine(node, edge_of_type(type_bool), [](double a, double b) { return Test()(a, b) ? 1.0 : 0.0; });
}

Edges modulo(const Node& node) {
  if (node.flag("fmod"))
    return combine(node, edge_at(node, 0), [](double a, double b) { return std::fmod(a, b); });
  return combine(node, edge_at(node, 0), [](double a, double b) { return a - b * std::floor(a / b); });
}

Edges cast_to(const Node& node, const Edge& like) {
  Node first = node;
  first.inputs.resize(1);
  if (like.unsupported == edge_of_type(type_bool).unsupported) return logic<std::logical_and<>>(first);
  // A stand-in cannot hold every value of the type that it stands for.
  if (!like.unsupported.empty()) return combine(first, like, nullptr);
  return combine(first, like, [](double a, double) { return a; });
}

Edges shape_of(const Node& node) {
  const Dims shape = edge_at(node, 0).info.shape;
  if (node.op_type == "Size") return {filled(edge_of_type(type_s64), [&](Index) { return shape.product(); })};
  const Index rank = shape.rank();
  const auto clamped = [&](Index axis) { return std::clamp<Index>(axis < 0 ? axis + rank : axis, 0, rank); };
  const Index start = clamped(node.integer("start", 0));
  const Index count = std::max<Index>(clamped(node.integer("end", rank)) - start, 0);
  return {filled(shaped(edge_of_type(type_s64), {count}),
                 [&](Index i) { return shape[static_cast<int>(start + i)]; })};
}

Edges repeated(const Edge& source, const Dims& shape) {
  const Edge output = shaped(source, shape);
  return {source.data ? filled(output, [&](Index i) { return bits_for(source, i, shape); }) : output};
}

Edges constant_of_shape(const Node& node) {
  Edge value =
      node.has("value") ? node.tensor_attribute : filled(edge_of_type(type_f32), [](Index) { return 0; });
  if (!value.has_shape || value.info.elements() != 1) refuse("ConstantOfShape needs one value");
  value.info.shape = {};
  return repeated(value, Dims(integers_at(node, 0)));
}

Edges tile(const Node& node) {
  Dims shape = edge_at(node, 0).info.shape;
  const Integers repeats = integers_at(node, 1);
  if (std::ssize(repeats) != shape.rank()) refuse("Tile needs one count for each axis");
  for (int axis = 0; axis < shape.rank(); ++axis) shape[axis] = checked_mul(shape[axis], repeats[axis]);
  return repeated(edge_at(node, 0), shape);
}

Edges where(const Node& node) {
  const Dims shape = broadcast_shape(node);
  const Edge output = shaped(edge_at(node, 2), shape);
  if (!has_all_data(node)) return {output};
  return {filled(output, [&](Index i) {
    return bits_for(edge_at(node, bits_for(edge_at(node, 0), i, shape) != 0 ? 1 : 2), i, shape);
  })};
}

Edges range(const Node& node) {
  const auto scalar = [&](int position) {
    if (node.constant(position).size() != 1) refuse("Range takes scalars");
    return node.constant(position).values()[0];
  };
  const double start = scalar(0);
  const double step = scalar(2);
  const double count = std::ceil((scalar(1) - start) / step);
  if (!(count <= max_elements)) refuse("Range has too many elements");
  const Edge output = shaped(edge_at(node, 0), {static_cast<Index>(std::max(count, 0.0))});
  return {filled(output, [&](Index i) { return encode(output.info.dtype, start + i * step); })};
}

// For the reductions that are no operator of the suite. Only the product of a whole list is computed.
Edges reduction(const Node& node) {
  const Edge& input = edge_at(node, 0);
  const int rank = input.info.shape.rank();
  std::optional<Integers> listed = optional_list(node, "axes", 1, 18);
  if (listed && listed->empty()) listed.reset();
  const std::vector<int> axes = distinct_axes(listed, node.flag("noop_with_empty_axes") ? 0 : rank, rank);
  Integers shape;
  for (int axis = 0; axis < rank; ++axis) {
    const bool is_reduced = std::ranges::count(axes, axis) > 0;
    if (!is_reduced || node.integer("keepdims", 1) != 0)
      shape.push_back(is_reduced ? 1 : input.info.shape[axis]);
  }
  const Edge output = shaped(input, Dims(shape));
  if (node.op_type != "ReduceProd" || !has_all_data(node) || output.info.elements() != 1) return {output};
  double product = 1;
  for (const double factor : input.data->values()) product *= factor;
  return {filled(output, [&](Index) { return encode(output.info.dtype, product); })};
}

Edges dynamic_quantization(const Node& node) {
  return {shaped(edge_of_type(type_u8), edge_at(node, 0).info.shape), edge_of_type(type_f32),
          edge_of_type(type_u8)};
}

// Zero points that are computed as the model runs make no case, and do not change the shape.
Edges without_zero_points(const Node& node) {
  Node bare = node;
  bare.inputs.resize(2);
  bare.input_names.resize(2);
  return edges_of(import_node(bare));
}

Edges like_input(int position, const Node& node) {
  return {shaped(edge_at(node, 0), edge_at(node, position).info.shape)};
}

const std::map<std::string, Rule, std::less<>>& rules() {
  static const auto all = [] {
    std::map<std::string, Rule, std::less<>> table{
        {"Shape", shape_of},
        {"Size", shape_of},
        {"ConstantOfShape", constant_of_shape},
        {"Expand",
         [](const Node& node) {
           return repeated(edge_at(node, 0),
                           broadcast_together(edge_at(node, 0).info.shape, Dims(integers_at(node, 1))));
         }},
        {"Tile", tile},
        {"Range", range},
        {"Where", where},
        {"Cast", [](const Node& node) { return cast_to(node, edge_of_type(node.integer("to"))); }},
        {"CastLike", [](const Node& node) { return cast_to(node, edge_at(node, 1)); }},
        {"Equal", logic<std::equal_to<>>},
        {"Less", logic<std::less<>>},
        {"LessOrEqual", logic<std::less_equal<>>},
        {"Greater", logic<std::greater<>>},
        {"GreaterOrEqual", logic<std::greater_equal<>>},
        {"And", logic<std::logical_and<>>},
        {"Or", logic<std::logical_or<>>},
        {"Xor", logic<std::not_equal_to<>>},
        {"Not", arithmetic([](double a, double) { return 1 - a; })},
        {"Floor", arithmetic([](double a, double) { return std::floor(a); })},
        {"Ceil", arithmetic([](double a, double) { return std::ceil(a); })},
        {"Round", arithmetic([](double a, double) { return std::rint(a); })},
        {"Reciprocal", arithmetic([](double a, double) { return 1 / a; })},
        {"Pow", arithmetic([](double a, double b) { return std::pow(a, b); })},
        {"Mod", modulo},
        {"GatherElements", std::bind_front(like_input, 1)},
        {"DynamicQuantizeLinear", dynamic_quantization},
    };
    const auto add = [&](std::string_view names, const Rule& rule) {
      for (const std::string_view name : split(names, ' ')) table.emplace(name, rule);
    };
    add("Sum Mean Min Max BitShift BitwiseAnd BitwiseOr BitwiseXor", arithmetic(nullptr));
    add("ConvInteger MatMulInteger", without_zero_points);
    add("IsNaN IsInf", [](const Node& node) { return combine(node, edge_of_type(type_bool), nullptr); });
    add("ReduceProd ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceSumSquare", reduction);
    add("Acos Acosh Asin Asinh Atan Atanh BatchNormalization BitwiseNot Celu Clip Cos Cosh CumSum Dropout "
        "GroupNormalization Hardmax InstanceNormalization LRN LayerNormalization LpNormalization "
        "MeanVarianceNormalization Mish RMSNormalization RotaryEmbedding ScatterElements ScatterND Selu "
        "Shrink Sign Sin "
        "Sinh Softplus Softsign Swish Tan ThresholdedRelu Trilu",
        std::bind_front(like_input, 0));
    return table;
  }();
  return all;
}

// Through the operator's contract, and its reference too if the data is known.
Edges by_contract(const Node& node) {
  const Import imported = import_node(with_stand_ins(node));
  const Edge& first = edge_at(node, 0);
  Edges outputs = edges_of(imported);
  bool folds = has_all_data(node);
  for (Edge& output : outputs) {
    if (output.info.dtype == first.info.dtype) output.unsupported = first.unsupported;
    folds = folds && is_small(output.info);
  }
  if (!folds) return outputs;
  const std::vector<Tensor> inputs =
      translated_inputs(imported, [&](int position) { return *edge_at(node, position).data; });
  const std::vector<Expected> results = reference::expect(imported.test, inputs);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!imported.outputs[i].translate)
      outputs[i].data = std::make_shared<Tensor>(translated(results[i].value, {}, outputs[i].info));
  }
  return outputs;
}

Edges by_rule(const Node& node) {
  const auto rule = rules().find(node.op_type);
  // Before opset 7, broadcasting followed other rules.
  const bool is_known =
      rule != rules().end() && node.domain.empty() && node.opset <= newest_opset && !node.has("broadcast");
  return is_known ? rule->second(node) : Edges{};
}

bool has_stand_in(const Node& node) {
  return std::ranges::any_of(node.inputs,
                             [](const auto& input) { return input && !input->unsupported.empty(); });
}

// No output where `infer` cannot tell, or the node is illegal.
Edges attempt(Edges (*infer)(const Node&), const Node& node) {
  try {
    return infer(node);
  } catch (const Unsupported&) {
    return {};
  } catch (const Refusal&) {
    return {};
  }
}

}  // namespace

std::vector<Edge> edges_of(const Import& imported) {
  Edges edges;
  for (const Import::Output& output : imported.outputs) edges.push_back({{output.shape, output.dtype}});
  return edges;
}

std::vector<Edge> infer_outputs(const Node& node) {
  // A contract would take a cast's stand-in for the type itself.
  Edges outputs =
      node.op_type.starts_with("Cast") && has_stand_in(node) ? Edges{} : attempt(by_contract, node);
  return outputs.empty() ? attempt(by_rule, node) : outputs;
}

bool reads_only_shape(const Node& node) { return node.op_type == "Shape" || node.op_type == "Size"; }

bool can_be_constant(const Node& node) {
  const std::string& op = node.op_type;
  return node.domain.empty() && !op.starts_with("Random") && op != "Bernoulli" && op != "Multinomial" &&
         op != "If" && op != "Loop" && op != "Scan" && op != "SequenceMap";
}

}  // namespace opcts::onnx
