#include "opcts/runner/onnx/importer.hpp"

namespace opcts::onnx {
namespace {

Import import_as(std::string_view op, const Node& node) {
  Case test = case_for(op, node.input(0));
  test.set("block", node.integer("blocksize"));
  test.set_text("mode", lower_case(node.word("mode", {"DCR", "CRD"})));
  return direct_import(test);
}

}  // namespace

void add_depth_space(Registry<Importer>& registry) {
  registry.add("DepthToSpace", {.attributes = {{"blocksize"}, {"mode", 11}},
                                .import = std::bind_front(import_as, "depth_to_space")});
  registry.add("SpaceToDepth",
               {.attributes = {{"blocksize"}}, .import = std::bind_front(import_as, "space_to_depth")});
}

}  // namespace opcts::onnx
