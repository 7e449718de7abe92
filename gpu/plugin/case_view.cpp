#include "opcts/gpu/plugin/case_view.hpp"

#include <algorithm>

namespace opcts::plugin {
namespace {

static_assert(OPCTS_MAX_RANK == max_rank);

opcts_box box_of(const Box& box) {
  opcts_box converted{};
  std::ranges::copy(box.begin, converted.begin);
  std::ranges::copy(box.end, converted.end);
  return converted;
}

DLDataType dlpack_type(DType dtype) {
  std::uint8_t code = traits(dtype).is_signed ? kDLInt : kDLUInt;
  if (is_float(dtype)) code = dtype == DType::bf16 ? kDLBfloat : kDLFloat;
  return {code, static_cast<std::uint8_t>(8 * element_size(dtype)), 1};
}

opcts_tensor tensor_of(const HostTensor& tensor, CaseView::Elements elements) {
  const TensorInfo& info = tensor.info;
  const Placement& placement = tensor.placement;
  const DLDataType type =
      elements == CaseView::Elements::doubles ? DLDataType{kDLFloat, 64, 1} : dlpack_type(info.dtype);
  const int width = type.bits / 8;
  return {
      .dl = {.data = tensor.allocation != nullptr ? tensor.allocation + placement.offset * width : nullptr,
             .device = {kDLCPU, 0},
             .ndim = info.shape.rank(),
             .dtype = type,
             .shape = const_cast<Index*>(info.shape.begin()),
             .strides = const_cast<Index*>(placement.strides.begin())},
      .dtype = to_string(info.dtype).data(),
      .scales = info.quantization.scales.data(),
      .scale_count = std::ssize(info.quantization.scales),
      .zero_point = info.quantization.zero,
      .allocation = tensor.allocation,
      .allocation_bytes = placement.size * width,
      .padding = {placement.padding.top, placement.padding.left, placement.padding.bottom,
                  placement.padding.right},
      .valid = box_of(tensor.valid)};
}

}  // namespace

CaseView::CaseView(const HostCall& call, Elements elements) {
  const Case& test = call.test;
  for (const Key& key : test.contract().keys) {
    if (key.role != KeyRole::problem) continue;
    const Value& value = test.value(key.name);
    opcts_parameter parameter{key.name.c_str(), texts_.emplace_back(key.format(value)).c_str()};
    if (const auto* integers = std::get_if<Integers>(&value)) {
      parameter.integers = integers->data();
      parameter.count = std::ssize(*integers);
    } else if (const auto* reals = std::get_if<Reals>(&value)) {
      parameter.reals = reals->data();
      parameter.count = std::ssize(*reals);
    }
    parameters_.push_back(parameter);
  }
  for (const HostTensor& tensor : call.inputs) tensors_.push_back(tensor_of(tensor, elements));
  for (const HostTensor& tensor : call.outputs) tensors_.push_back(tensor_of(tensor, elements));
  view_ = {.op = test.op().c_str(),
           .nhwc = test.layout() == Layout::nhwc,
           .parameters = parameters_.data(),
           .parameter_count = static_cast<std::int32_t>(parameters_.size()),
           .inputs = tensors_.data(),
           .input_count = static_cast<std::int32_t>(call.inputs.size()),
           .outputs = tensors_.data() + call.inputs.size(),
           .output_count = static_cast<std::int32_t>(call.outputs.size()),
           .part = box_of(call.part),
           .scratch = call.scratch};
}

}  // namespace opcts::plugin
