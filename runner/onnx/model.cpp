#include "opcts/runner/onnx/model.hpp"

#include <onnx/onnx_pb.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <limits>

#include "opcts/core/text.hpp"

namespace opcts::onnx {
namespace {

using ::onnx::AttributeProto;
using ::onnx::TensorProto;

// Room for one scale for each channel of any layer.
constexpr Index max_parameter_elements = 1 << 16;
// Protobuf's own limit.
constexpr std::uintmax_t max_file_bytes = (std::uintmax_t{1} << 31) - 1;

static_assert(std::endian::native == std::endian::little, "ONNX's raw data is little-endian");

template <class Message, class Convert>
auto read_message(const std::filesystem::path& path, std::string_view what, Convert convert) {
  try {
    std::ifstream file(path, std::ios::binary);
    if (!file) refuse("{}", std::strerror(errno));
    if (std::filesystem::is_directory(path)) refuse("it is a folder");
    if (std::filesystem::is_regular_file(path) && std::filesystem::file_size(path) > max_file_bytes)
      refuse(
          "it is past the limit of 2 GiB for an ONNX file; a larger model keeps its weights in other files");
    Message message;
    if (!message.ParseFromIstream(&file)) refuse("it is not an ONNX {}, or it is truncated", what);
    return convert(message);
  } catch (const Refusal& refusal) {
    refuse("cannot use '{}': {}", path.string(), refusal.what());
  }
}

std::optional<DType> dtype_of(int data_type) {
  static const std::map<int, DType> dtypes{
      {TensorProto::UINT8, DType::u8},   {TensorProto::INT8, DType::s8},
      {TensorProto::UINT16, DType::u16}, {TensorProto::INT16, DType::s16},
      {TensorProto::UINT32, DType::u32}, {TensorProto::INT32, DType::s32},
      {TensorProto::INT64, DType::s64},  {TensorProto::FLOAT16, DType::f16},
      {TensorProto::FLOAT, DType::f32},  {TensorProto::BFLOAT16, DType::bf16}};
  const auto found = dtypes.find(data_type);
  return found == dtypes.end() ? std::nullopt : std::optional(found->second);
}

std::string data_type_name(int data_type) {
  if (!TensorProto::DataType_IsValid(data_type)) return fmt::format("data type {}", data_type);
  return lower_case(TensorProto::DataType_Name(static_cast<TensorProto::DataType>(data_type)));
}

/// The count is checked before anything is allocated.
template <class Numbers>
std::shared_ptr<const Tensor> tensor_from(const TensorInfo& info, const Numbers& numbers) {
  if (numbers.size() != info.elements())
    refuse("a tensor of shape {} holds {} elements", to_string(info.shape), numbers.size());
  const auto tensor = std::make_shared<Tensor>(info);
  for (int i = 0; i < numbers.size(); ++i) {
    if constexpr (std::is_same_v<typename Numbers::value_type, float>) {
      tensor->set_bits(i, std::bit_cast<std::uint32_t>(numbers[i]));
    } else {
      tensor->set_bits(i, static_cast<Bits>(numbers[i]));
    }
  }
  return tensor;
}

std::shared_ptr<const Tensor> tensor_from(const TensorInfo& info, const std::string& raw) {
  if (std::ssize(raw) != info.elements() * element_size(info.dtype))
    refuse("a tensor that is {} holds {} bytes", to_string(info), raw.size());
  const auto tensor = std::make_shared<Tensor>(info);
  std::ranges::copy(std::as_bytes(std::span(raw)), tensor->bytes().begin());
  return tensor;
}

bool is_stripped(const TensorProto& proto, const TensorInfo& info) {
  return info.elements() > 0 && proto.raw_data().empty() && proto.float_data().empty() &&
         proto.int32_data().empty() && proto.int64_data().empty() && proto.uint64_data().empty();
}

Edge edge_of_rank(Index data_type, int rank) {
  if (rank > max_rank)
    return {.unsupported = fmt::format("rank above {}: {}", max_rank, rank), .has_shape = false};
  Edge edge = edge_of_type(data_type);
  edge.info.shape = Dims::filled(rank, 1);
  return edge;
}

std::shared_ptr<const Tensor> data_of(const TensorProto& proto, const TensorInfo& info) {
  if (proto.has_raw_data()) return tensor_from(info, proto.raw_data());
  if (info.dtype == DType::f32) return tensor_from(info, proto.float_data());
  if (info.dtype == DType::s64) return tensor_from(info, proto.int64_data());
  if (info.dtype == DType::u32) return tensor_from(info, proto.uint64_data());
  return tensor_from(info, proto.int32_data());
}

Edge edge_of(const TensorProto& proto, Weights weights) {
  if (proto.data_type() == TensorProto::UNDEFINED) refuse("a tensor has no data type");
  Edge edge = edge_of_rank(proto.data_type(), proto.dims_size());
  if (!edge.has_shape) return edge;
  edge.info.shape = Dims(std::span(proto.dims().data(), proto.dims_size()));
  edge.info.validate();
  const bool is_left_out = weights == Weights::left_out &&
                           (edge.info.elements() > max_parameter_elements || is_stripped(proto, edge.info));
  const bool is_readable = edge.unsupported.empty() || proto.data_type() == TensorProto::BOOL;
  if (is_readable && !is_left_out && proto.data_location() != TensorProto::EXTERNAL)
    edge.data = data_of(proto, edge.info);
  return edge;
}

Model::Declaration declaration_of(const ::onnx::ValueInfoProto& proto) {
  const auto& type = proto.type().tensor_type();
  if (!type.has_shape())
    return {{.info = edge_of_type(type.elem_type()).info,
             .unsupported = fmt::format("unknown shape: '{}' is declared with none", proto.name()),
             .has_shape = false}};
  Model::Declaration declared{edge_of_rank(type.elem_type(), type.shape().dim_size())};
  for (int axis = 0; axis < declared.edge.info.shape.rank(); ++axis) {
    const auto& extent = type.shape().dim(axis);
    if (extent.has_dim_value() && extent.dim_value() >= 0) {
      declared.edge.info.shape[axis] = extent.dim_value();
    } else {
      declared.symbols[axis] =
          extent.dim_param().empty() ? fmt::format("{}:{}", proto.name(), axis) : extent.dim_param();
    }
  }
  return declared;
}

Attribute attribute_of(const AttributeProto& proto) {
  if (proto.has_i()) return Integers{proto.i()};
  if (proto.has_f()) return Reals{proto.f()};
  if (proto.has_s()) return proto.s();
  // Writers may leave out a number that is zero.
  if (proto.type() == AttributeProto::INT) return Integers{0};
  if (proto.type() == AttributeProto::FLOAT) return Reals{0};
  if (proto.floats_size() > 0) return Reals(proto.floats().begin(), proto.floats().end());
  if (proto.ints_size() > 0 || proto.type() == AttributeProto::INTS)
    return Integers(proto.ints().begin(), proto.ints().end());
  return {};
}

std::string domain_of(const std::string& written) { return written == "ai.onnx" ? "" : written; }

Node node_of(const ::onnx::NodeProto& proto, const ::onnx::ModelProto& model) {
  Node node{proto.op_type(), domain_of(proto.domain())};
  for (const auto& imported : model.opset_import()) {
    if (domain_of(imported.domain()) == node.domain) node.opset = imported.version();
  }
  node.label = proto.name();
  for (const AttributeProto& attribute : proto.attribute()) {
    node.attributes[attribute.name()] = attribute_of(attribute);
    if (attribute.has_t()) node.tensor_attribute = edge_of(attribute.t(), Weights::left_out);
  }
  node.input_names.assign(proto.input().begin(), proto.input().end());
  node.output_names.assign(proto.output().begin(), proto.output().end());
  return node;
}

// What a Constant node gives, if that is a dense tensor of numbers.
std::optional<Edge> constant_of(const ::onnx::NodeProto& node, Weights weights) {
  if (node.op_type() != "Constant" || !domain_of(node.domain()).empty() || node.output_size() != 1 ||
      node.attribute_size() != 1)
    return std::nullopt;
  const AttributeProto& value = node.attribute(0);
  if (value.has_t()) return edge_of(value.t(), weights);
  const auto from = [&](const auto& numbers, DType dtype) {
    const TensorInfo info{value.name().ends_with('s') ? Dims{std::ssize(numbers)} : Dims{}, dtype};
    return Edge{info, tensor_from(info, numbers)};
  };
  if (value.name() == "value_int") return from(Integers{value.i()}, DType::s64);
  if (value.name() == "value_ints") return from(value.ints(), DType::s64);
  if (value.name() == "value_float") return from(Reals{value.f()}, DType::f32);
  if (value.name() == "value_floats") return from(value.floats(), DType::f32);
  return std::nullopt;
}

Model model_of(Weights weights, const ::onnx::ModelProto& proto) {
  if (!proto.has_graph()) refuse("it holds no graph");
  Model model;
  for (const TensorProto& tensor : proto.graph().initializer())
    model.constants[tensor.name()] = edge_of(tensor, weights);
  for (const auto& sparse : proto.graph().sparse_initializer())
    model.constants[sparse.values().name()] = {.unsupported = "unsupported input: a sparse tensor",
                                               .has_shape = false};
  for (const auto& input : proto.graph().input()) {
    if (!model.constants.contains(input.name()))
      model.inputs.push_back({input.name(), input.type().has_tensor_type()});
  }
  for (const auto& output : proto.graph().output()) model.outputs.push_back(output.name());
  for (const auto* values : {&proto.graph().input(), &proto.graph().output(), &proto.graph().value_info()}) {
    for (const auto& value : *values) model.declared.emplace(value.name(), declaration_of(value));
  }
  for (const auto& node : proto.graph().node()) {
    if (std::optional<Edge> constant = constant_of(node, weights)) {
      model.constants[node.output(0)] = *std::move(constant);
    } else {
      model.nodes.push_back(node_of(node, proto));
    }
  }
  return model;
}

}  // namespace

Edge edge_of_type(Index data_type) {
  const auto type = static_cast<int>(std::clamp<Index>(data_type, -1, std::numeric_limits<int>::max()));
  if (const std::optional<DType> dtype = dtype_of(type)) return {{{}, *dtype}};
  return {.info = {{}, type == TensorProto::BOOL ? DType::u8 : DType::f32},
          .unsupported = "dtype not in the suite: " + data_type_name(type)};
}

Model read_model(const std::filesystem::path& path, Weights weights) {
  return read_message<::onnx::ModelProto>(path, "model", std::bind_front(model_of, weights));
}

DType dtype_numbered(Index data_type) {
  const Edge edge = edge_of_type(data_type);
  if (!edge.unsupported.empty()) throw Unsupported(edge.unsupported);
  return edge.info.dtype;
}

Edge read_tensor(const std::filesystem::path& path) {
  return read_message<TensorProto>(path, "tensor",
                                   [](const TensorProto& proto) { return edge_of(proto, Weights::loaded); });
}

}  // namespace opcts::onnx
