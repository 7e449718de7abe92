#include "opcts/core/operands.hpp"

#include <algorithm>

namespace opcts {
namespace {

constexpr Index max_window_parts = 4096;

// Each tensor gets other strides, so that one tensor's strides do not work for another.
Border turned(Border border, int turns) {
  for (; turns > 0; --turns) border = {border.right, border.top, border.left, border.bottom};
  return border;
}

Placement view_of(const std::string& view, const Dims& shape, const Border& padding, int ordinal) {
  const int rank = shape.rank();
  if (view == "shifted" || rank == 0) {
    Placement shifted = Placement::padded(shape, padding);
    shifted.offset += 2 * ordinal + 1;
    shifted.size += 2 * ordinal + 1;
    return shifted;
  }
  // A slice is cut from one axis, as a concatenation's parts are; the others are cut from every axis.
  const int sliced_axis = rank >= 4 ? 1 : 0;
  Dims parent = shape;
  Dims first = Dims::filled(rank, 0);
  Dims step = Dims::filled(rank, 1);
  for (int axis = 0; axis < rank; ++axis) {
    if (view == "slice" && axis != sliced_axis) continue;
    if (view == "strided" && axis == rank - 1) step[axis] = 2 + ordinal % 2;
    first[axis] = axis == 0 ? 1 : 1 + (axis + ordinal) % 2;
    parent[axis] = first[axis] + shape[axis] * step[axis] + (axis == 0 ? 0 : 1);
  }
  Placement placement = Placement::padded(parent, padding).view(first, step);
  if (view == "slice" && sliced_axis < rank - 2) placement.padding = padding;
  return placement;
}

std::optional<Placement> placement_of(const Case& test, const Dims& shape, int ordinal) {
  const bool padded = !test.is_default("padding");
  const Border padding = padded ? turned(test.border("padding"), ordinal) : Border{};
  if (!test.is_default("view")) return view_of(test.word("view"), shape, padding, ordinal);
  if (padded) return Placement::padded(shape, padding);
  return std::nullopt;
}

std::vector<TensorSpec> resolve_each(const std::vector<TensorInfo>& wanted, const std::vector<Operand>& given,
                                     const std::vector<std::string>& names) {
  if (given.size() > wanted.size())
    refuse("{} tensors were given where the case has {}", given.size(), wanted.size());
  std::vector<TensorSpec> specs;
  specs.reserve(wanted.size());
  const Operand open;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const TensorInfo& info = wanted[i];
    const Operand& operand = i < given.size() ? given[i] : open;
    if (operand.info && (operand.info->shape != info.shape || operand.info->dtype != info.dtype)) {
      refuse("'{}' must be {}, not {}", names[i], to_string(info), to_string(*operand.info));
    }
    if (operand.info && operand.info != info)
      refuse("'{}' has another layout or quantization than the case", names[i]);
    if (operand.placement) operand.placement->validate(info.shape);
    const Box whole = Box::whole(info.shape);
    if (operand.valid && !whole.contains(*operand.valid)) {
      refuse("the valid region {} is not inside '{}'", to_string(*operand.valid), names[i]);
    }
    specs.push_back({info,
                     operand.placement ? *operand.placement : Placement::padded(info.shape),
                     operand.valid.value_or(whole),
                     {}});
  }
  return specs;
}

}  // namespace

Box valid_input_of(const Case& test) {
  const Dims shape = test.shape();
  Box valid = Box::whole(shape);
  if (test.is_default("valid")) return valid;
  const Integers& margins = test.integers("valid");
  const int rank = shape.rank();
  if (margins.size() != 1 && std::ssize(margins) != 2 * rank) {
    refuse("valid takes one margin, or {} for a rank-{} input, not {}", 2 * rank, rank, margins.size());
  }
  for (int axis = 0; axis < rank; ++axis) {
    valid.begin[axis] += margins[axis % margins.size()];
    valid.end[axis] -= margins[(rank + axis) % margins.size()];
  }
  if (valid.empty()) refuse("valid={} leaves nothing of shape {}", test.text("valid"), to_string(shape));
  return valid;
}

Dims split_of(const Case& test, int rank) {
  const Integers& pieces = test.integers("split");
  if (pieces.size() != 1 && std::ssize(pieces) != rank) {
    refuse("split takes one number, or {} for a rank-{} output, not {}", rank, rank, pieces.size());
  }
  const Dims each = pieces.size() == 1 ? Dims::filled(rank, pieces[0]) : Dims(pieces);
  if (each.product() > max_window_parts) refuse("split is past the limit of {} parts", max_window_parts);
  return each;
}

Operands operands_of(const Case& test, const Signature& signature) {
  Operands operands;
  int ordinal = 0;
  for (const TensorInfo& info : signature.inputs) {
    operands.inputs.push_back({info, placement_of(test, info.shape, ordinal++), std::nullopt});
  }
  operands.inputs[0].valid = valid_input_of(test);
  for (const TensorInfo& info : signature.outputs) {
    operands.outputs.push_back({std::nullopt, placement_of(test, info.shape, ordinal++), std::nullopt});
  }
  return operands;
}

Box valid_output_of(const Case& test, const Signature& signature, const Box& input_valid) {
  const Box whole = Box::whole(signature.window());
  if (whole.empty() || input_valid == Box::whole(signature.inputs[0].shape)) return whole;
  if (input_valid.empty()) return Box::none(whole.rank());
  return test.contract().valid_region(test, signature, input_valid);
}

TensorSpecs resolve(const Case& test, const Signature& signature, const Operands& operands) {
  const Contract& contract = test.contract();
  TensorSpecs specs{resolve_each(signature.inputs, operands.inputs, contract.inputs),
                    resolve_each(signature.outputs, operands.outputs, contract.outputs)};
  Box valid = specs.inputs[0].valid;
  for (std::size_t i = 1; i < specs.inputs.size(); ++i) {
    const TensorSpec& other = specs.inputs[i];
    if (other.valid == Box::whole(other.info.shape)) continue;
    if (!contract.shares_valid_region) refuse("'{}' must be wholly valid", contract.inputs[i]);
    valid = intersection(valid, other.valid);
  }
  if (contract.shares_valid_region) {
    for (TensorSpec& input : specs.inputs) input.valid = valid;
  }
  const Box output_valid = valid_output_of(test, signature, valid);
  for (std::size_t i = 0; i < specs.outputs.size(); ++i)
    specs.outputs[i].valid = signature.output_part(i, output_valid);
  return specs;
}

bool claim_padding(TensorSpec& spec, const Operand& given, const Border& wanted) {
  if (given.placement && !given.placement->padding.covers(wanted)) return false;
  if (!given.placement) spec.placement = Placement::padded(spec.info.shape, wanted);
  spec.claimed_padding = wanted;
  return true;
}

void validate(const Case& test) {
  const Signature signature = test.signature();
  resolve(test, signature, operands_of(test, signature));
  split_of(test, signature.outputs[0].shape.rank());
}

}  // namespace opcts
