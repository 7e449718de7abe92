#include "opcts/runner/onnx/importer.hpp"

namespace opcts::onnx {
namespace {

Case reducing_case(const std::string& op, const Node& node) {
  return case_for(op, node.input(0)).set("keepdims", node.integer("keepdims", 1));
}

// From `axes_input_opset` on, the axes are an input and not an attribute.
Importer reduction(const std::string& op, Index axes_input_opset) {
  return {.max_inputs = 2,
          .attributes = {{"keepdims"},
                         {"axes", 1, axes_input_opset - 1},
                         {"noop_with_empty_axes", axes_input_opset}},
          .import = [=](const Node& node) {
            if (node.has_input(1) && node.opset < axes_input_opset)
              skip(reasons::bad_input, "{} has no second input in opset {}", node.op_type, node.opset);
            Integers axes = node.has("axes") ? node.integer_list("axes") : Integers();
            if (node.has_input(1) && node.input(1).elements() > 0) axes = node.constant_integers(1);
            Case test = reducing_case(op, node);
            axes.empty() ? test.set_text("axes", node.flag("noop_with_empty_axes") ? "none" : "all")
                         : test.set("axes", axes);
            return direct_import(test);
          }};
}

Importer search(const std::string& op) {
  return {.attributes = {{"axis"}, {"keepdims"}, {"select_last_index", 12}}, .import = [=](const Node& node) {
            return direct_import(reducing_case(op, node)
                                     .set("axis", node.integer("axis", 0))
                                     .set("last", node.flag("select_last_index") ? 1 : 0));
          }};
}

}  // namespace

void add_reduce(Registry<Importer>& registry) {
  registry.add("ReduceSum", reduction("reduce_sum", 13));
  registry.add("ReduceMean", reduction("reduce_mean", 18));
  registry.add("ReduceMin", reduction("reduce_min", 18));
  registry.add("ReduceMax", reduction("reduce_max", 18));
  registry.add("ArgMin", search("argmin"));
  registry.add("ArgMax", search("argmax"));
}

}  // namespace opcts::onnx
