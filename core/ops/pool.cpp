#include "opcts/core/ops/pool.hpp"

#include <algorithm>

#include "opcts/core/axis_lists.hpp"
#include "opcts/core/ops/max_pool.hpp"

namespace opcts {
namespace {

constexpr std::string_view has_spatial_axis = "the input must have rank 3 or more";
constexpr std::string_view channel_not_empty = "the spatial extents must be at least 1";

const std::vector<Key>& window_keys() {
  static const std::vector<Key> keys{
      integer_key("kernel", 0, 1, "", "the window's extent along each spatial axis"),
      integer_key("stride", 0, 1, "1", "the step between windows"),
      integer_key("pad", 0, 0, "0", "before each spatial axis, then after each: top, left, bottom, right"),
      integer_key("dilation", 0, 1, "1", "the step between taps"),
      flag_key("ceil", "rounds the number of windows up"),
      flag_key("count_pad", "taps in the pad count towards the divisor"),
  };
  return keys;
}

void require_in_range(const SlidingAxis& window, Index extent) {
  const std::vector<Key>& key = window_keys();
  if (window.kernel != extent || extent == 0 || window.dilation != 1) key[0].require_in_range(window.kernel);
  key[1].require_in_range(window.stride);
  key[2].require_in_range(window.before);
  key[2].require_in_range(window.after);
  key[3].require_in_range(window.dilation);
}

Signature signature_of(const Case& test) {
  const AvgPool params = AvgPool::from(test);
  Signature signature = unary_signature(test, params);
  signature.operations = static_cast<double>(signature.outputs[0].elements());
  for (const SlidingAxis& window : params.windows) signature.operations *= window.kernel;
  return signature;
}

Box valid_region(const Case& test, const Signature& signature, const Box& valid) {
  const AvgPool params = AvgPool::from(test);
  const TensorInfo& input = signature.inputs[0];
  const int first = first_spatial_axis(input);
  return largest_valid_box(signature.outputs[0].shape, [&](int axis, Index at) {
    if (axis < first || axis - first >= std::ssize(params.windows)) return reads_if(valid.contains(axis, at));
    return params.windows[axis - first].window_reads(at, input.shape[axis], valid.begin[axis],
                                                     valid.end[axis]);
  });
}

Contract averaging(Contract contract) {
  contract.dtypes = float_dtypes();
  contract.fills = {"exact", "impulse", "real"};
  contract.extra_fills = {"nonfinite", "subnormal"};
  return contract;
}

}  // namespace

int first_spatial_axis(const TensorInfo& input) {
  require(input.shape.rank() >= 3, has_spatial_axis, "its shape is {}", to_string(input.shape));
  return input.layout == Layout::nhwc && input.shape.rank() == 4 ? 1 : 2;
}

AvgPool AvgPool::from(const Case& test) {
  const TensorInfo input = test.input();
  if (test.op() != "avg_pool") return global(input);
  first_spatial_axis(input);
  const int axes = input.shape.rank() - 2;
  const Integers kernel = expanded_list(test, "kernel", axes);
  const Integers stride = expanded_list(test, "stride", axes);
  const Integers dilation = expanded_list(test, "dilation", axes);
  const Integers pad = expanded_list(test, "pad", 2 * axes);
  AvgPool params{{}, test.flag("ceil"), test.flag("count_pad")};
  for (int i = 0; i < axes; ++i)
    params.windows.push_back({kernel[i], stride[i], dilation[i], pad[i], pad[axes + i]});
  return params;
}

AvgPool AvgPool::global(const TensorInfo& input) {
  const int first = first_spatial_axis(input);
  AvgPool params;
  for (const Index extent : std::span(input.shape.begin() + first, input.shape.rank() - 2)) {
    require(extent > 0, channel_not_empty, "the shape is {}", to_string(input.shape));
    params.windows.push_back({extent, 1, 1, 0, 0});
  }
  return params;
}

TensorInfo AvgPool::output(const TensorInfo& input) const {
  int axis = first_spatial_axis(input);
  Dims shape = input.shape;
  require(std::ssize(windows) == shape.rank() - 2, rules::list_fits_rank, "it is {}", shape.rank());
  for (const SlidingAxis& window : windows) {
    Index& extent = shape[axis++];
    require_in_range(window, extent);
    extent = count_pad ? window.positions(extent, ceil) : pooled_extent(window, extent, ceil);
  }
  return input.with_shape(shape);
}

Index AvgPool::most_taps(const TensorInfo& input) const {
  int axis = first_spatial_axis(input);
  Index taps = 1;
  for (const SlidingAxis& window : windows)
    taps *= std::min(window.kernel, ceil_div(input.shape[axis++], window.dilation));
  return taps;
}

void add_pool(Registry<Contract>& registry) {
  add_contract(
      registry,
      averaging({
          .name = "avg_pool",
          .summary = "takes the mean of each sliding window",
          .keys = window_keys(),
          .rules = {has_spatial_axis, rules::list_fits_rank, rules::window_fits, rules::windows_hold_input},
          .signature = signature_of,
          .valid_region = valid_region,
      }));
  Contract global{
      .name = "global_max_pool",
      .summary = "takes the maximum of each channel",
      .rules = {has_spatial_axis, channel_not_empty},
      .fills = {"distinct", "special", "ties"},
      .extra_fills = {"negative", "lowest", "nan"},
      .signature = signature_of,
      .valid_region = valid_region,
  };
  add_contract(registry, global);
  global.name = "global_avg_pool";
  global.summary = "takes the mean of each channel";
  add_contract(registry, averaging(global));
}

}  // namespace opcts
