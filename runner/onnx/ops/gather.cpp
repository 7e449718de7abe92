#include "opcts/core/axis_lists.hpp"
#include "opcts/runner/onnx/importer.hpp"

namespace opcts::onnx {
namespace {

Import import_gather(const Node& node) {
  Case test = case_for("gather", node.input(0));
  test.set("axis", axis_within(node.integer("axis", 0), node.input(0).shape.rank()));
  test.describe_inputs(std::vector{node.input(0), node.input(1)});
  return direct_import(test);
}

}  // namespace

void add_gather(Registry<Importer>& registry) {
  registry.add("Gather", {.max_inputs = 2, .attributes = {{"axis"}}, .import = import_gather});
}

}  // namespace opcts::onnx
