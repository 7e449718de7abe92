#include <algorithm>

#include "opcts/core/ops/pool.hpp"
#include "opcts/runner/onnx/spatial.hpp"

namespace opcts::onnx {
namespace {

// One number where all are equal, so that a default is not spelled out.
void set_list(Case& test, std::string_view key, Integers values) {
  if (std::ranges::count(values, values[0]) == std::ssize(values)) values.resize(1);
  test.set(key, values);
}

Import import_average_pool(const Node& node) {
  const TensorInfo& input = node.input(0);
  const int axes = input.shape.rank() - 2;
  if (axes < 1) skip(reasons::bad_input, "AveragePool has no spatial axis");
  const Integers kernel = node.integers("kernel_shape", axes);
  const Integers stride = node.integers("strides", axes, 1);
  const Integers dilation = node.integers("dilations", axes, 1);
  Integers pad = node.integers("pads", 2 * axes, 0);
  Case test = case_for("avg_pool", input);
  set_list(test, "kernel", kernel);
  set_list(test, "stride", stride);
  set_list(test, "dilation", dilation);

  const AutoPad auto_pad = auto_pad_of(node);
  if (auto_pad != AutoPad::not_set && pad != Integers(2 * axes))
    skip(reasons::ambiguous, "AveragePool has both pads and auto_pad");
  for (int i = 0; i < axes && auto_pad >= AutoPad::same_upper; ++i) {
    const Border sides =
        split_pad({same_pad({kernel[i], stride[i], dilation[i], 0, 0}, input.shape[2 + i])}, auto_pad);
    pad[i] = sides.top;
    pad[axes + i] = sides.bottom;
  }
  set_list(test, "pad", pad);
  // With auto_pad, ONNX gives the same extents in both rounding modes.
  test.set("ceil", node.flag("ceil_mode") && auto_pad == AutoPad::not_set ? 1 : 0);
  test.set("count_pad", node.flag("count_include_pad") ? 1 : 0);
  Import imported = direct_import(test);
  int axis = 2;
  for (const SlidingAxis& window : AvgPool::from(test).windows) {
    if (test.flag("count_pad") && window.covered_extent(imported.outputs[0].shape[axis]) > input.shape[axis])
      imported.dispute = "whether count_include_pad counts the taps that ceil_mode lets run past the pad";
    ++axis;
  }
  return imported;
}

Import import_global(std::string_view op, const Node& node) {
  return direct_import(case_for(op, node.input(0)));
}

}  // namespace

void add_pool(Registry<Importer>& registry) {
  registry.add("AveragePool", {.attributes = {{"auto_pad"},
                                              {"kernel_shape"},
                                              {"pads"},
                                              {"strides"},
                                              {"count_include_pad", 7},
                                              {"ceil_mode", 10},
                                              {"dilations", 19}},
                               .import = import_average_pool});
  registry.add("GlobalAveragePool", {.import = std::bind_front(import_global, "global_avg_pool")});
  registry.add("GlobalMaxPool", {.import = std::bind_front(import_global, "global_max_pool")});
}

}  // namespace opcts::onnx
