#include "nodes.hpp"

namespace opcts::testing {

TEST_CASE("a node needs only its inputs' shapes to become a case") {
  CHECK(imported(node_of("DepthToSpace", {{1, 8, 2, 3}}, {{"blocksize", Integers{2}}, {"mode", "CRD"}})) ==
        "depth_to_space:shape=1x8x2x3:dtype=f32:layout=nchw:block=2:mode=crd");
  CHECK(imported(
            node_of("MaxPool", {{1, 2, 5}}, {{"kernel_shape", Integers{2}}, {"auto_pad", "SAME_LOWER"}})) ==
        "max_pool:shape=1x2x1x5:dtype=f32:layout=nchw:kernel=1x2:pad=0x1x0x0:index=tensor");
  CHECK(imported(node_of("ConvTranspose", {{1, 4, 3, 3}, {4, 3, 3, 3}},
                         {{"group", Integers{2}}, {"output_shape", Integers{4, 5}}})) ==
        "deconv:shape=1x4x3x3:dtype=f32:layout=nchw:kernel=3:pad=1x0x0x0:channels=6:groups=2");
}

TEST_CASE("what an importer does not know is a skip, never a guess") {
  const auto deep = [](const std::map<std::string, onnx::Attribute>& attributes, Index opset = 13) {
    return imported(node_of("DepthToSpace", {{1, 8, 2, 3}}, attributes, opset));
  };
  const Integers two{2};
  check_contains(deep({{"blocksize", two}}, onnx::newest_opset + 1), "unknown opset");
  check_contains(deep({{"blocksize", two}, {"colour", two}}), "unknown attribute: colour");
  check_contains(deep({{"blocksize", two}, {"mode", "CRD"}}, 10), "unknown attribute: mode");
  check_contains(deep({{"blocksize", two}, {"mode", "RDC"}}), "mode=RDC");
  check_contains(deep({{"blocksize", "2"}}), "the wrong type");
  check_contains(deep({}), "lacks blocksize");
  check_contains(deep({{"blocksize", Integers{3}}}), "outside the operator's rules");
  onnx::Node foreign = node_of("DepthToSpace", {{1, 8, 2, 3}}, {{"blocksize", two}});
  foreign.domain = "com.example";
  check_contains(imported(foreign), "another domain");
  check_contains(imported(node_of("MaxUnpool", {{1, 1, 2}, {1, 1, 2}, {3}}, {{"kernel_shape", two}})),
                 "not a constant");
  check_contains(
      imported(node_of("ConvTranspose", {{1, 1, 3}, {1, 1, 3}}, {{"output_shape", Integers{4}}}, 10)),
      "leaves the result open");
}

TEST_CASE("a node gives reals, lists and constant inputs") {
  onnx::Node node =
      node_of("Any", {}, {{"alpha", Reals{0.5}}, {"scales", Reals{1, 2}}, {"axes", Integers{0, -1}}});
  node.input_names = {"", "axes"};
  const Tensor axes({{2}, DType::s32}, {-1, 3});
  node.bind({{"axes", {axes.info(), std::make_shared<Tensor>(axes)}}});
  CHECK(node.real("alpha") == 0.5);
  CHECK(node.real("beta", 2) == 2);
  CHECK_THROWS_AS(node.real("scales"), Unsupported);
  CHECK(node.integer_list("axes") == Integers{0, -1});
  CHECK_FALSE(node.has_input(0));
  CHECK(node.constant_integers(1) == Integers{-1, 3});
  check_refused([&] { node.bind({}); }, "nothing gives the input 'axes'");
}

}  // namespace opcts::testing
