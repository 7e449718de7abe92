#include "opcts/core/ops/rearrange.hpp"

#include <algorithm>

#include "opcts/core/axis_lists.hpp"
#include "opcts/core/valid_region.hpp"

namespace opcts {
namespace {

constexpr std::string_view step_moves = "a step must not be 0";
constexpr std::string_view slice_inside = "the slice must lie inside the input";
constexpr std::string_view perm_permutes = "perm must hold each axis once";
constexpr std::string_view same_elements = "the new shape must hold as many elements";
constexpr std::string_view parts_agree = "the inputs must differ only in their extent along axis";
constexpr std::string_view sizes_add_up = "sizes must add up to the extent along axis";
constexpr std::string_view few_parts = "there must be 1 to 64 parts";

Key extents_key(std::string name, std::string_view fallback, std::string help) {
  Key key = integer_key(std::move(name), 0, 0, fallback, std::move(help));
  key.max = max_elements;
  return key;
}

const Key& step_key() {
  static const Key key =
      integer_key("step", 0, -max_parameter, "1", "along each axis; negative runs backwards");
  return key;
}

std::vector<std::string> part_names(std::string_view stem) {
  std::vector<std::string> names(max_parts);
  for (int part = 0; part < max_parts; ++part) names[part] = fmt::format("{}{}", stem, part);
  return names;
}

void require_few(std::size_t parts) {
  require(parts >= 1 && parts <= max_parts, few_parts, "there are {}", parts);
}

TensorInfo with_extent(TensorInfo info, int axis, Index extent) {
  info.shape[axis] = extent;
  return info;
}

Index steps_that_fit(Index start, Index step, Index extent) {
  require(step != 0, step_moves, "one is");
  return ceil_div(std::max<Index>(step > 0 ? extent - start : start + 1, 0), std::abs(step));
}

Signature concat_signature(const Case& test) {
  const TensorInfo first = test.input();
  const int axis = axis_within(test.integer("axis"), first.shape.rank());
  Signature signature{{first}};
  for (const Index extent : numbers_in(test, "others"))
    signature.inputs.push_back(with_extent(first, axis, extent));
  signature.outputs = {Concat::from(test).output(signature.inputs)};
  return signature;
}

void describe_parts(Case& test, std::span<const TensorInfo> inputs) {
  const int rank = inputs[0].shape.rank();
  const int axis = axis_within(test.integer("axis"), rank);
  Integers others;
  for (const TensorInfo& input : inputs.subspan(1)) {
    require(input.shape.rank() == rank, parts_agree, "their ranks are {} and {}", rank, input.shape.rank());
    others.push_back(input.shape[axis]);
  }
  test.set("others", others.empty() ? Value("none") : Value(others));
}

// The window is the input, in which the outputs lie one after another.
Signature split_signature(const Case& test) {
  const Split params = Split::from(test);
  const TensorInfo input = test.input();
  Signature signature{{input}, params.outputs(input)};
  Dims origin = Dims::filled(input.shape.rank(), 0);
  for (const Index size : params.sizes) {
    signature.origins.push_back(origin);
    origin[axis_within(params.axis, origin.rank())] += size;
  }
  return signature;
}

Box slice_valid_region(const Case& test, const Signature& signature, const Box& valid) {
  const Slice slice = Slice::from(test);
  return largest_valid_box(signature.outputs[0].shape, [&](int axis, Index at) {
    return reads_if(valid.contains(axis, slice.start[axis] + at * slice.step[axis]));
  });
}

Box transpose_valid_region(const Case& test, const Signature& /*signature*/, const Box& valid) {
  const Transpose params = Transpose::from(test);
  return {params.permuted(valid.begin), params.permuted(valid.end)};
}

Box reshape_valid_region(const Case& /*test*/, const Signature& signature, const Box& valid) {
  const Dims strides = dense_strides(signature.outputs[0].shape);
  return grown_valid_box(signature.outputs[0].shape, [&](const Dims& at) {
    return valid.contains(unravel(dot(at, strides), signature.inputs[0].shape));
  });
}

Box concat_valid_region(const Case& /*test*/, const Signature& signature, const Box& valid) {
  return largest_valid_box(signature.outputs[0].shape, [&](int axis, Index at) {
    return at >= signature.inputs[0].shape[axis] ? Reads::nothing : reads_if(valid.contains(axis, at));
  });
}

template <class Params>
Signature signature_by(const Case& test) {
  return unary_signature(test, Params::from(test));
}

}  // namespace

Slice Slice::from(const Case& test) {
  const Dims shape = test.shape();
  const auto list = [&](std::string_view key) { return Dims(expanded_list(test, key, shape.rank())); };
  Slice slice{list("start"), test.is_default("size") ? shape : list("size"), list("step")};
  for (int axis = 0; axis < shape.rank() && test.is_default("size"); ++axis) {
    if (shape[axis] > 0) slice.size[axis] = steps_that_fit(slice.start[axis], slice.step[axis], shape[axis]);
  }
  return slice;
}

TensorInfo Slice::output(const TensorInfo& input) const {
  const int rank = input.shape.rank();
  require(start.rank() == rank && size.rank() == rank && step.rank() == rank, rules::list_fits_rank,
          "it is {}", rank);
  for (int axis = 0; axis < rank; ++axis) {
    const Index extent = input.shape[axis];
    step_key().require_in_range(step[axis]);
    const bool starts_inside = start[axis] >= 0 && start[axis] < extent + (size[axis] == 0 ? 1 : 0);
    require(starts_inside && size[axis] >= 0 && size[axis] <= steps_that_fit(start[axis], step[axis], extent),
            slice_inside, "axis {} has {} elements, and it takes {} from {} on, {} apart", axis, extent,
            size[axis], start[axis], step[axis]);
  }
  return input.with_shape(size);
}

Transpose Transpose::from(const Case& test) {
  if (!test.is_default("perm")) return {Dims(test.integers("perm"))};
  Dims perm = test.shape();
  for (int axis = 0; axis < perm.rank(); ++axis) perm[axis] = perm.rank() - 1 - axis;
  return {perm};
}

TensorInfo Transpose::output(const TensorInfo& input) const {
  const int rank = input.shape.rank();
  bool is_permutation = perm.rank() == rank;
  for (int axis = 0; axis < rank; ++axis) is_permutation &= std::ranges::count(perm, axis) == 1;
  require(is_permutation, perm_permutes, "it is {} at rank {}", to_string(perm), rank);
  return input.with_shape(permuted(input.shape));
}

Dims Transpose::permuted(const Dims& dims) const {
  Dims result = perm;
  for (int axis = 0; axis < perm.rank(); ++axis) result[axis] = dims[static_cast<int>(perm[axis])];
  return result;
}

Reshape Reshape::from(const Case& test) { return {Dims(numbers_in(test, "to"))}; }

TensorInfo Reshape::output(const TensorInfo& input) const {
  Dims shape = to;
  if (const auto* open = std::ranges::find(to, -1); open != to.end()) {
    Index& extent = shape[static_cast<int>(open - to.begin())];
    extent = 1;
    extent = shape.product() > 0 ? input.elements() / shape.product() : -1;
  }
  require(std::ranges::none_of(shape, [](Index extent) { return extent < 0; }) &&
              shape.product() == input.elements(),
          same_elements, "{} cannot become {}", to_string(input.shape), to_string(to));
  return input.with_shape(shape);
}

TensorInfo Concat::output(std::span<const TensorInfo> inputs) const {
  require_few(inputs.size());
  const int along = axis_within(axis, inputs[0].shape.rank());
  Index total = 0;
  for (const TensorInfo& input : inputs) {
    require(input == with_extent(inputs[0], along, input.shape[along]), parts_agree, "they are {} and {}",
            to_string(inputs[0]), to_string(input));
    total += input.shape[along];
  }
  return with_extent(inputs[0], along, total);
}

std::vector<TensorInfo> Split::outputs(const TensorInfo& input) const {
  require_few(sizes.size());
  const int along = axis_within(axis, input.shape.rank());
  std::vector<TensorInfo> parts;
  Index total = 0;
  for (const Index size : sizes) {
    parts.emplace_back(with_extent(input, along, size)).validate();
    total += size;
  }
  require(total == input.shape[along], sizes_add_up, "they make {} of {}", total, input.shape[along]);
  return parts;
}

void add_rearrange(Registry<Contract>& registry) {
  add_contract(
      registry,
      {
          .name = "slice",
          .summary = "takes evenly spaced elements along each axis",
          .keys = {extents_key("start", "0", "the first element taken along each axis"),
                   or_word(extents_key("size", "", "the output's shape; rest takes all that fit"), "rest"),
                   step_key()},
          .rules = {rules::list_fits_rank, step_moves, slice_inside},
          .signature = signature_by<Slice>,
          .valid_region = slice_valid_region,
      });
  add_contract(
      registry,
      {
          .name = "transpose",
          .summary = "permutes the axes",
          .keys = {or_word(integer_key("perm", 0, 0, "", "the input's axis for each of the output's"),
                           "reverse")},
          .rules = {perm_permutes},
          .signature = signature_by<Transpose>,
          .valid_region = transpose_valid_region,
      });
  add_contract(
      registry,
      {
          .name = "reshape",
          .summary = "gives the elements another shape, in the same order",
          .keys = {shape_key("to", -1, "the output's shape; one extent of -1 is what the others leave")},
          .rules = {same_elements},
          .signature = signature_by<Reshape>,
          .valid_region = reshape_valid_region,
      });
  add_contract(
      registry,
      {
          .name = "concat",
          .summary = "joins tensors along one axis",
          .inputs = part_names("input"),
          .keys = {one_axis_key("along which the inputs are joined"),
                   or_word(extents_key("others", "", "the extent along axis of each input after the first"),
                           "none")},
          .rules = {rules::axis_exists, parts_agree, few_parts},
          .signature = concat_signature,
          .valid_region = concat_valid_region,
          .describe_inputs = describe_parts,
      });
  add_contract(registry,
               {
                   .name = "split",
                   .summary = "cuts a tensor into parts along one axis",
                   .outputs = part_names("output"),
                   .keys = {one_axis_key("along which the input is cut"),
                            extents_key("sizes", "", "each output's extent along axis")},
                   .rules = {rules::axis_exists, sizes_add_up, few_parts},
                   .signature = split_signature,
                   .valid_region = [](const Case&, const Signature&, const Box& valid) { return valid; },
               });
}

}  // namespace opcts
