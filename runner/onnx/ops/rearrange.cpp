#include "opcts/core/ops/rearrange.hpp"

#include <algorithm>

#include "opcts/core/axis_lists.hpp"
#include "opcts/runner/onnx/lists.hpp"

namespace opcts::onnx {
namespace {

// ONNX's rule for one axis: negative ends count from the back, and both are clamped.
void slice_axis(Slice& slice, int axis, Index start, Index end, Index step) {
  if (step == 0) skip(reasons::bad_input, "a step of Slice is 0");
  const Index extent = slice.size[axis];
  if (extent == 0) return;
  const auto clamped = [&](Index position, Index lowest) {
    return std::clamp(position < 0 ? position + extent : position, lowest, step > 0 ? extent : extent - 1);
  };
  step = std::clamp(step, -extent, extent);
  start = clamped(start, 0);
  const Index distance = step > 0 ? clamped(end, 0) - start : start - clamped(end, -1);
  slice.size[axis] = ceil_div(std::max<Index>(distance, 0), std::abs(step));
  slice.start[axis] = start;
  slice.step[axis] = slice.size[axis] > 1 ? step : 1;
}

Import import_slice(const Node& node) {
  const Dims shape = node.input(0).shape;
  const Integers starts = required_list(node, "starts", 1, 10);
  const Integers ends = required_list(node, "ends", 2, 10);
  const std::vector<int> axes =
      distinct_axes(optional_list(node, "axes", 3, 10), starts.size(), shape.rank());
  const Integers steps = optional_list(node, "steps", 4, 10).value_or(Integers(starts.size(), 1));
  if (ends.size() != starts.size() || steps.size() != starts.size() || axes.size() != starts.size())
    skip(reasons::bad_input, "the lists of Slice differ in length");
  const Slice whole{Dims::filled(shape.rank(), 0), shape, Dims::filled(shape.rank(), 1)};
  Slice slice = whole;
  for (std::size_t i = 0; i < axes.size(); ++i) slice_axis(slice, axes[i], starts[i], ends[i], steps[i]);
  Case test = case_for("slice", node.input(0));
  if (slice.start != whole.start) test.set("start", slice.start);
  if (slice.step != whole.step) test.set("step", slice.step);
  if (shape.rank() > 0) test.set("size", slice.size);
  return direct_import(test);
}

Import import_transpose(const Node& node) {
  Case test = case_for("transpose", node.input(0));
  if (node.has("perm") && !node.integer_list("perm").empty()) test.set("perm", node.integer_list("perm"));
  return direct_import(test);
}

Import reshape_to(const Node& node, const Integers& shape) {
  const TensorInfo& input = node.input(0);
  return direct_import(case_for("reshape", input).set("to", Reshape{Dims(shape)}.output(input).shape));
}

Integers extents_of(const Node& node) { return {node.input(0).shape.begin(), node.input(0).shape.end()}; }

Import import_reshape(const Node& node) {
  const Integers old = extents_of(node);
  Integers shape = node.constant_integers(1);
  for (std::size_t axis = 0; axis < shape.size() && !node.flag("allowzero"); ++axis) {
    if (shape[axis] != 0) continue;
    if (axis >= old.size()) skip(reasons::bad_input, "Reshape copies axis {} of {}", axis, old.size());
    shape[axis] = old[axis];
  }
  return reshape_to(node, shape);
}

Import import_flatten(const Node& node) {
  const Integers shape = extents_of(node);
  const int rank = static_cast<int>(shape.size());
  const Index axis = node.integer("axis", 1);
  const int outer = axis == rank ? rank : axis_within(axis, rank);
  return reshape_to(
      node, {Dims(std::span(shape).first(outer)).product(), Dims(std::span(shape).subspan(outer)).product()});
}

Import import_squeeze(const Node& node) {
  Integers shape = extents_of(node);
  const std::optional<Integers> axes = optional_list(node, "axes", 1, 13);
  if (axes && axes->empty()) skip(reasons::ambiguous, "Squeeze has an empty list of axes");
  if (!axes) std::erase(shape, 1);
  for (const int axis : distinct_axes(axes, 0, node.input(0).shape.rank())) {
    if (shape[axis] != 1) skip(reasons::bad_input, "Squeeze removes an axis of {}", shape[axis]);
    shape[axis] = -1;
  }
  std::erase(shape, -1);
  return reshape_to(node, shape);
}

Import import_unsqueeze(const Node& node) {
  Integers shape = extents_of(node);
  const Integers given = required_list(node, "axes", 1, 13);
  std::vector<int> axes = distinct_axes(given, 0, static_cast<int>(shape.size() + given.size()));
  std::ranges::sort(axes);
  for (const int axis : axes) shape.insert(shape.begin() + axis, 1);
  return reshape_to(node, shape);
}

Import import_identity(const Node& node) { return reshape_to(node, extents_of(node)); }

// In inference it changes nothing.
Import import_dropout(const Node& node) {
  if (node.has_input(2)) skip(reasons::bad_input, "Dropout has a training mode");
  return import_identity(node);
}

Import import_concat(const Node& node) {
  Case test = case_for("concat", node.input(0));
  test.set("axis", axis_within(node.integer("axis"), node.input(0).shape.rank()));
  std::vector<TensorInfo> inputs(node.inputs.size());
  for (int i = 0; i < std::ssize(inputs); ++i) inputs[i] = node.input(i);
  test.describe_inputs(inputs);
  return direct_import(test);
}

Import import_split(const Node& node) {
  const TensorInfo& input = node.input(0);
  const int axis = axis_within(node.integer("axis", 0), input.shape.rank());
  const Index extent = input.shape[axis];
  const Index parts = std::ssize(node.output_names);
  std::optional<Integers> sizes = optional_list(node, "split", 1, 13);
  if (parts == 0 || node.integer("num_outputs", parts) != parts || (sizes && std::ssize(*sizes) != parts))
    skip(reasons::bad_input, "the sizes of Split do not fit its {} outputs", parts);
  if (!sizes) {
    sizes.emplace(parts, ceil_div(extent, parts));
    // Only num_outputs lets the last part be smaller.
    if (node.has("num_outputs")) sizes->back() -= parts * sizes->front() - extent;
  }
  return direct_import(case_for("split", input).set("axis", axis).set("sizes", *sizes));
}

}  // namespace

void add_rearrange(Registry<Importer>& registry) {
  registry.add("Slice", {.max_inputs = 5,
                         .attributes = {{"starts", 1, 9}, {"ends", 1, 9}, {"axes", 1, 9}},
                         .import = import_slice});
  registry.add("Transpose", {.attributes = {{"perm"}}, .import = import_transpose});
  registry.add(
      "Reshape",
      {.first_opset = 5, .max_inputs = 2, .attributes = {{"allowzero", 14}}, .import = import_reshape});
  registry.add("Flatten", {.attributes = {{"axis"}}, .import = import_flatten});
  registry.add("Squeeze", {.max_inputs = 2, .attributes = {{"axes", 1, 12}}, .import = import_squeeze});
  registry.add("Unsqueeze", {.max_inputs = 2, .attributes = {{"axes", 1, 12}}, .import = import_unsqueeze});
  registry.add("Identity", {.import = import_identity});
  registry.add("Dropout", {.first_opset = 7,
                           .max_inputs = 3,
                           .attributes = {{"ratio", 7, 11}, {"seed", 12}},
                           .import = import_dropout});
  registry.add(
      "Concat",
      {.first_opset = 4, .max_inputs = max_parts, .attributes = {{"axis"}}, .import = import_concat});
  registry.add("Split", {.first_opset = 2,
                         .max_inputs = 2,
                         .attributes = {{"axis"}, {"split", 2, 12}, {"num_outputs", 18}},
                         .import = import_split});
}

}  // namespace opcts::onnx
