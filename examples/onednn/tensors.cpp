#include "tensors.hpp"

#include <algorithm>
#include <map>
#include <string>

// The suite cannot guard memory that it does not see, and a damaged heap would fail some later case.
constexpr std::ptrdiff_t guard_bytes = 1 << 16;
constexpr std::byte guard{0xa5};

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

std::optional<Type> type_of(const opcts_tensor& tensor) {
  static const std::map<std::string, Type> types{{"f32", Type::f32}, {"bf16", Type::bf16}, {"s32", Type::s32},
                                                 {"s8", Type::s8},   {"qs8", Type::s8},    {"u8", Type::u8},
                                                 {"qu8", Type::u8}};
  const auto found = types.find(tensor.dtype);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

Dims as_nchw(const opcts_case* test, const int64_t* values) {
  return test->nhwc ? Dims{values[0], values[3], values[1], values[2]} : Dims(values, values + 4);
}

Description describe(const opcts_case* test, const opcts_tensor& tensor) {
  using Tag = dnnl::memory::format_tag;
  return {as_nchw(test, tensor.dl.shape), type_of(tensor).value(), test->nhwc ? Tag::nhwc : Tag::nchw};
}

Description in_format(const Description& plain, Format format) {
  return format == Format::plain
             ? plain
             : Description(plain.dims(), plain.data_type(), dnnl::memory::format_tag::nChw8c);
}

// An output is reordered on the way in too, so that the suite's poison shows an unwritten element.
Operand::Operand(const Description& own, void* data, const Description& wanted)
    : own_(own, engine(), data), wanted_(own_) {
  if (own == wanted) return;
  storage_.assign(wanted.get_size() + guard_bytes, guard);
  wanted_ = dnnl::memory(wanted, engine(), storage_.data());
  execute(dnnl::reorder(own_, wanted_), {{DNNL_ARG_FROM, own_}, {DNNL_ARG_TO, wanted_}});
}

void Operand::copy_back() {
  if (storage_.empty()) return;
  if (std::count(storage_.end() - guard_bytes, storage_.end(), guard) != guard_bytes)
    throw std::runtime_error("oneDNN wrote past the end of its output");
  execute(dnnl::reorder(wanted_, own_), {{DNNL_ARG_FROM, wanted_}, {DNNL_ARG_TO, own_}});
}

void execute(const dnnl::primitive& primitive, const std::unordered_map<int, dnnl::memory>& arguments) {
  dnnl::stream stream(engine());
  primitive.execute(stream, arguments);
  stream.wait();
}

const char* lacks(const opcts_case* test) {
  const auto wanted = static_cast<unsigned>(dnnl::cpu_isa::avx512_core);
  const bool has_bf16 = (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & wanted) == wanted;
  return opcts_is(test, "dtype", "bf16") && !has_bf16 ? "AVX-512, for bf16" : nullptr;
}

Dims pair_of(const opcts_case* test, const char* key, int first, int64_t offset) {
  return {opcts_integer(test, key, first) + offset, opcts_integer(test, key, first + 1) + offset};
}

const char* covers_sums(const opcts_case* test, opcts_plan* plan) {
  // The CPU's bf16 instructions flush, whatever its control register says.
  plan->flushes_subnormals = opcts_is(test, "dtype", "bf16");
  if (opcts_is(test, "dtype", "f16")) return "no such data type";
  if (opcts_is(test, "dtype", "qu8") || test->inputs[1].zero_point != 0)
    return "quantized weights must be signed, with no zero point";
  return nullptr;
}

dnnl::primitive_attr quantization_of(const opcts_case* test, int channel_axis) {
  dnnl::primitive_attr attributes;
  const opcts_tensor& input = test->inputs[0];
  const opcts_tensor& weights = test->inputs[1];
  const opcts_tensor& output = test->outputs[0];
  if (output.scale_count > 0) {
    std::vector<float> scales(weights.scales, weights.scales + weights.scale_count);
    for (float& scale : scales) scale = input.scales[0] * scale / output.scales[0];
    attributes.set_output_scales(scales.size() == 1 ? 0 : 1 << channel_axis, scales);
  }
  if (input.zero_point != 0)
    attributes.set_zero_points(DNNL_ARG_SRC, 0, {static_cast<int32_t>(input.zero_point)});
  if (output.zero_point != 0)
    attributes.set_zero_points(DNNL_ARG_DST, 0, {static_cast<int32_t>(output.zero_point)});
  return attributes;
}
