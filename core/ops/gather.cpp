#include "opcts/core/ops/gather.hpp"

#include "opcts/core/axis_lists.hpp"

namespace opcts {
namespace {

constexpr std::string_view something_to_index = "there must be no index into an empty axis";

// `along_axis` in place of one axis of `dims`.
Dims spliced(const Dims& dims, int axis, const Dims& along_axis) {
  Integers result(dims.begin(), dims.end());
  result.insert(result.erase(result.begin() + axis), along_axis.begin(), along_axis.end());
  return Dims(result);
}

Signature signature_of(const Case& test) {
  const TensorInfo input = test.input();
  const TensorInfo indices{Dims(numbers_in(test, "indices")), parse_dtype(test.word("index_dtype")),
                           input.layout};
  return {{input, indices}, {Gather::from(test).output(input, indices)}};
}

// An index may point anywhere along the axis.
Box valid_region(const Case& test, const Signature& signature, const Box& valid) {
  const int axis = axis_within(test.integer("axis"), valid.rank());
  if (valid.extent(axis) != signature.inputs[0].shape[axis]) {
    // A scalar has no empty box.
    if (signature.outputs[0].shape.rank() == 0) refuse("gathering a scalar needs a wholly valid input");
    return Box::none(signature.outputs[0].shape.rank());
  }
  const Box indices = Box::whole(signature.inputs[1].shape);
  return {spliced(valid.begin, axis, indices.begin), spliced(valid.end, axis, indices.end)};
}

void describe_indices(Case& test, std::span<const TensorInfo> inputs) {
  if (inputs.size() < 2) refuse("gather needs the input 'indices'");
  test.set("indices", inputs[1].shape);
  if (!test.has("index_dtype") && inputs[1].dtype == DType::s32) test.set_text("index_dtype", "s32");
}

}  // namespace

TensorInfo Gather::output(const TensorInfo& input, const TensorInfo& indices) const {
  const int along = axis_within(axis, input.shape.rank());
  require_dtype(indices.dtype, {DType::s32, DType::s64});
  require(input.shape[along] > 0 || indices.elements() == 0, something_to_index, "there are {}",
          indices.elements());
  return input.with_shape(spliced(input.shape, along, indices.shape));
}

void add_gather(Registry<Contract>& registry) {
  add_contract(registry, {
                             .name = "gather",
                             .summary = "takes the slices along one axis that a tensor of indices names",
                             .inputs = {"input", "indices"},
                             .keys = {one_axis_key("that the indices count along"),
                                      shape_key("indices", 0, "the shape of the indices"),
                                      word_key("index_dtype", {"s64", "s32"}, "of the indices")},
                             .rules = {rules::axis_exists, something_to_index},
                             .signature = signature_of,
                             .valid_region = valid_region,
                             .describe_inputs = describe_indices,
                         });
}

}  // namespace opcts
