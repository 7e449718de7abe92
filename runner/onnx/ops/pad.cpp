#include "opcts/core/ops/pad.hpp"

#include <cmath>

#include "opcts/core/number.hpp"
#include "opcts/runner/onnx/lists.hpp"

namespace opcts::onnx {
namespace {

Bits constant_of(const Node& node) {
  const DType dtype = node.input(0).dtype;
  if (node.opset < 11) return encode(dtype, node.real("value", 0));
  if (!node.has_input(2)) return 0;
  const Tensor& value = node.constant(2);
  if (value.size() != 1 || value.dtype() != dtype)
    skip(reasons::bad_input, "the constant of Pad is {}", to_string(value.info()));
  return value.bits(0);
}

void set_value(Case& test, Bits bits) {
  if (bits == 0) return;
  const DType dtype = test.dtype();
  const double number = decode(dtype, bits);
  if (bits == lowest_bits(dtype) || bits == highest_bits(dtype) || std::isnan(number)) {
    test.set_text("value", std::isnan(number) ? "nan" : number < 0 ? "lowest" : "highest");
  } else {
    test.set("value", Reals{static_cast<float>(number)});
  }
  if (Pad::from(test).value != bits)
    skip(reasons::bad_input, "a case name cannot hold Pad's constant {}", format_element(dtype, bits));
}

Import import_pad(const Node& node) {
  const int rank = node.input(0).shape.rank();
  const Integers given = required_list(node, "pads", 1, 11);
  const std::vector<int> axes = distinct_axes(optional_list(node, "axes", 3, 18), rank, rank);
  if (given.size() != 2 * axes.size())
    skip(reasons::bad_input, "Pad has {} pads for {} axes", given.size(), axes.size());
  Integers pads(2 * rank);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    pads[axes[i]] = given[i];
    pads[rank + axes[i]] = given[axes.size() + i];
  }
  std::vector<std::string> modes{"constant", "reflect", "edge"};
  if (node.opset >= 19) modes.emplace_back("wrap");
  Case test = case_for("pad", node.input(0));
  test.set_text("mode", node.word("mode", modes));
  if (rank > 0) test.set("pads", pads);
  if (test.is_default("mode")) set_value(test, constant_of(node));
  return direct_import(test);
}

}  // namespace

void add_pad(Registry<Importer>& registry) {
  registry.add("Pad", {.first_opset = 2,
                       .max_inputs = 4,
                       .attributes = {{"mode"}, {"pads", 2, 10}, {"value", 2, 10}},
                       .import = import_pad});
}

}  // namespace opcts::onnx
