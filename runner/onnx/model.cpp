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

static_assert(std::endian::native == std::endian::little, "ONNX's raw data is little-endian");

template <class Message, class Convert>
auto read_message(const std::filesystem::path& path, std::string_view what, Convert convert) {
  try {
    std::ifstream file(path, std::ios::binary);
    if (!file) refuse("{}", std::strerror(errno));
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
Edge edge_from(const TensorInfo& info, const Numbers& numbers) {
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
  return {info, tensor};
}

Edge edge_from(const TensorInfo& info, const std::string& raw) {
  if (std::ssize(raw) != info.elements() * element_size(info.dtype))
    refuse("a tensor that is {} holds {} bytes", to_string(info), raw.size());
  const auto tensor = std::make_shared<Tensor>(info);
  std::ranges::copy(std::as_bytes(std::span(raw)), tensor->bytes().begin());
  return {info, tensor};
}

Edge edge_of(const TensorProto& proto) {
  if (proto.data_type() == TensorProto::UNDEFINED) refuse("a tensor has no data type");
  const std::optional<DType> dtype = dtype_of(proto.data_type());
  if (!dtype) return {.unsupported = "dtype not in the suite: " + data_type_name(proto.data_type())};
  if (proto.dims_size() > max_rank)
    return {.unsupported = fmt::format("rank above {}: {}", max_rank, proto.dims_size())};
  const TensorInfo info{Dims(std::span(proto.dims().data(), proto.dims_size())), *dtype};
  info.validate();
  if (proto.data_location() == TensorProto::EXTERNAL) return {info};
  if (proto.has_raw_data()) return edge_from(info, proto.raw_data());
  if (dtype == DType::f32) return edge_from(info, proto.float_data());
  if (dtype == DType::s64) return edge_from(info, proto.int64_data());
  if (dtype == DType::u32) return edge_from(info, proto.uint64_data());
  return edge_from(info, proto.int32_data());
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
  for (const AttributeProto& attribute : proto.attribute())
    node.attributes[attribute.name()] = attribute_of(attribute);
  node.input_names.assign(proto.input().begin(), proto.input().end());
  node.output_names.assign(proto.output().begin(), proto.output().end());
  return node;
}

bool is_constant_tensor(const ::onnx::NodeProto& node) {
  return node.op_type() == "Constant" && domain_of(node.domain()).empty() && node.output_size() == 1 &&
         node.attribute_size() == 1 && node.attribute(0).has_t();
}

Model model_of(const ::onnx::ModelProto& proto) {
  if (!proto.has_graph()) refuse("it holds no graph");
  Model model;
  for (const TensorProto& tensor : proto.graph().initializer())
    model.constants[tensor.name()] = edge_of(tensor);
  for (const auto& input : proto.graph().input()) {
    if (!model.constants.contains(input.name()))
      model.inputs.push_back({input.name(), input.type().has_tensor_type()});
  }
  for (const auto& output : proto.graph().output()) model.outputs.push_back(output.name());
  for (const auto* values : {&proto.graph().input(), &proto.graph().output()}) {
    for (const auto& value : *values) {
      if (value.type().tensor_type().elem_type() == TensorProto::BFLOAT16)
        model.bf16_names.insert(value.name());
    }
  }
  for (const auto& node : proto.graph().node()) {
    if (is_constant_tensor(node)) {
      model.constants[node.output(0)] = edge_of(node.attribute(0).t());
    } else {
      model.nodes.push_back(node_of(node, proto));
    }
  }
  return model;
}

}  // namespace

Model read_model(const std::filesystem::path& path) {
  return read_message<::onnx::ModelProto>(path, "model", model_of);
}

DType dtype_numbered(Index data_type) {
  const auto number = static_cast<int>(std::clamp<Index>(data_type, -1, std::numeric_limits<int>::max()));
  if (const std::optional<DType> dtype = dtype_of(number)) return *dtype;
  skip("dtype not in the suite", "{}", data_type_name(number));
}

Edge read_tensor(const std::filesystem::path& path) {
  return read_message<TensorProto>(path, "tensor", edge_of);
}

}  // namespace opcts::onnx
