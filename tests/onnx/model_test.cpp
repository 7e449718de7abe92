#include <onnx/defs/parser.h>

#include <filesystem>

#include "opcts/core/case.hpp"
#include "support/checks.hpp"
#include "support/program.hpp"

namespace opcts::testing {
namespace {

using Names = std::vector<std::string>;

::onnx::ModelProto parsed(const std::string& graph, int opset = 17) {
  const std::string text =
      fmt::format(R"(<ir_version: 8, opset_import: ["" : {}, "acme" : 1]> graph {})", opset, graph);
  ::onnx::ModelProto model;
  const auto status = ::onnx::OnnxParser::Parse(model, text.c_str());
  REQUIRE_MESSAGE(status.IsOK(), status.ErrorMessage());
  return model;
}

Outcome list(const ::onnx::ModelProto& model, Names options = {}) {
  const Workspace here;
  here.write("model.onnx", model.SerializeAsString());
  options.insert(options.begin(), {"list", "--model", "model.onnx"});
  return here.opcts(options);
}

void check_cases(const Outcome& outcome, Names wanted) {
  check_exit(outcome, 0);
  for (std::string& name : wanted) name = Case::parse(name).name();
  CHECK(join(lines_of(outcome.out), "\n") == join(wanted, "\n"));
}

const std::string two_layers = R"((float[N, 4, H, 6] x) => (float y) {
  a = MaxPool <kernel_shape = [2, 2], strides = [2, 2]> (x)
  b = MaxPool <kernel_shape = [2, 2], strides = [2, 2]> (x)
  y = Concat <axis = -3> (a, b)
})";

TEST_CASE("a model's layers become distinct cases, with values for its symbolic dimensions") {
  const Outcome outcome = list(parsed(two_layers), {"--dim", "H=8"});
  check_cases(outcome, {"max_pool:shape=1x4x8x6:kernel=2:stride=2:index=tensor",
                        "concat:shape=1x4x4x3:axis=1:others=4"});
  check_contains(outcome.err, "2 distinct cases cover 3 of 3 nodes");
  check_contains(outcome.err, "--dim N=");
  check_cases(list(parsed(two_layers), {"--dim", "H=2", "--dim", "N=5", "con*"}),
              {"concat:shape=5x4x1x3:axis=1:others=4"});

  check_could_not_run(list(parsed(two_layers)), "pass --dim H=N");
  check_could_not_run(list(parsed(two_layers), {"--dim", "h=8"}), "dimensions are: H, N");
  check_could_not_run(list(parsed(two_layers), {"--dim", "H"}), "NAME=EXTENT");
  check_could_not_run(list(parsed(two_layers), {"--dim", "H=8", "--dim", "H=9"}), "given twice");
  check_could_not_run(list(parsed(two_layers), {"--dim", "H=8", "pad"}), "matches no case of the model");
  check_could_not_run(list(parsed(two_layers), {"--dim", "H=8", "--level", "full"}), "pass only one");
  check_could_not_run(Workspace().opcts({"list", "--dim", "H=8"}), "needs --model");
}

TEST_CASE("run, bench and export take a model's cases") {
  const Workspace here;
  here.write("model.onnx", parsed(two_layers).SerializeAsString());
  for (const auto& [command, record] :
       {std::pair("run", "results.jsonl"), {"bench", "run.json"}, {"export", "manifest.json"}}) {
    const Outcome outcome = here.opcts({command, "--model", "model.onnx", "--dim", "H=8", "--out", command});
    check_exit(outcome, 0);
    check_contains(outcome.out + here.read(fmt::format("{}/{}", command, record)), "concat:shape=1x4x4x3");
  }
  CHECK(lines_of(here.read("run/results.jsonl")).size() == 2);
}

TEST_CASE("reshape, transpose, reshape is a channel shuffle only if nothing else happens") {
  const auto shuffle = [](const std::string& factored, const std::string& perm, const std::string& outputs) {
    return list(parsed(fmt::format(R"((float[1, 6, 5, 8] x) => ({}) <int64[5] factored = {{{}}}> {{
      shape = Shape(x)
      a = Reshape(x, factored)
      b = Transpose <perm = [{}]> (a)
      y = Reshape(b, shape)
    }})",
                                   outputs, factored, perm)));
  };
  check_cases(shuffle("0, 2, -1, 5, 8", "0, 2, 1, 3, 4", "float y"),
              {"channel_shuffle:shape=1x6x5x8:groups=2"});
  check_cases(shuffle("1, 6, 5, 4, 2", "0, 1, 2, 4, 3", "float y"),
              {"channel_shuffle:shape=1x6x5x8:layout=nhwc:groups=4"});
  CHECK(lines_of(shuffle("1, 2, 3, 5, 8", "0, 2, 1, 4, 3", "float y").out).size() == 3);
  CHECK(lines_of(shuffle("1, 2, 5, 3, 8", "0, 2, 1, 3, 4", "float y").out).size() == 3);
  CHECK(lines_of(shuffle("1, 2, 3, 5, 8", "0, 2, 1, 3, 4", "float y, float b").out).size() == 3);
}

// The extents that `steps` leave in `e`, seen as the shape of a layer.
void check_folded(const std::string& steps, const std::string& extents) {
  INFO(steps);
  const Outcome outcome = list(parsed(fmt::format(R"((float[2, 3, 7] x, float one) => (float y) {{
    s = Shape(x)
    zero = Constant <value_int = 0> ()
    two = Constant <value_int = 2> ()
    first = Constant <value_ints = [0]> ()
    half = Constant <value_float = 0.5> ()
    {}
    grown = Expand(one, e)
    y = Transpose(grown)
  }})",
                                                  steps)));
  check_cases(outcome, {"transpose:shape=" + extents});
}

TEST_CASE("the arithmetic that exporters do on shapes is folded") {
  check_folded(
      "w = Gather(s, two) u = Unsqueeze(w, first) t = Shape <end = -1> (x) e = Concat <axis = 0> (u, t)",
      "7x2x3");
  check_folded("m = Mul(s, two) a = Add(m, s) e = Div(a, two)", "3x4x10");
  check_folded("f = Cast <to = 1> (s) h = Mul(f, half) c = Ceil(h) e = CastLike(c, s)", "1x2x4");
  check_folded("f = Cast <to = 1> (s) h = Pow(f, half) c = Floor(h) e = Cast <to = 7> (c)", "1x1x2");
  check_folded(
      "r = Shape(s) o = ConstantOfShape <value = int64[1] {5}> (r) q = Equal(s, two) e = Where(q, o, s)",
      "5x3x7");
  check_folded("m = Mod(s, two) b = Cast <to = 9> (m) n = Not(b) e = Where(n, s, two)", "2x2x2");
  check_folded("n = Size(s) l = Gather(s, two) e = Range(n, l, two)", "3x5");
  check_folded("p = ReduceProd(s) r = Unsqueeze(two, first) e = Tile(p, r)", "42x42");
}

TEST_CASE(
    "nodes without a case are listed, and shapes pass through those that have a rule or a declaration") {
  ::onnx::ModelProto model = parsed(R"((float[2, 4, 6] x) => (float y, float[3, 5] declared) {
    a = LRN <size = 3> (x)
    mask = Greater(a, x)
    turned = Transpose(mask)
    back = Cast <to = 6> (turned)
    y = Flatten(back)
    declared = acme.Foo(x)
    b = Transpose(declared)
    lost = acme.Bar(x)
    c = Transpose(lost)
    d = Transpose <colour = 1> (x)
  })",
                                    25);
  model.mutable_graph()->mutable_node(0)->set_name("norm\x1b[2J");
  const Outcome outcome = list(model);
  check_cases(outcome, {"reshape:shape=6x4x2:dtype=s32:to=6x8", "transpose:shape=3x5"});
  for (const char* cause :
       {"8 are not covered", "1 LRN (operator not in the suite", "dtype not in the suite: bool): turned",
        "another domain", "unknown shape", "unknown attribute: colour"})
    check_contains(outcome.err, cause);
  CHECK(outcome.err.find('\x1b') == std::string::npos);
  check_could_not_run(list(parsed(two_layers, 26), {"--dim", "H=8"}), "unknown opset");
}

TEST_CASE("before opset 14 a batch norm with further outputs trains, even if nothing reads them") {
  const Outcome outcome = list(parsed(R"((float[2, 3] x, float[3] p) => (float y) {
    a, mean, variance, saved_mean, saved_variance = BatchNormalization(x, p, p, p, p)
    y = Relu(a)
  })",
                                      12));
  check_cases(outcome, {"relu:shape=2x3"});
  check_contains(outcome.err, "trains in opset 12");
}

TEST_CASE("weights need not be there") {
  ::onnx::ModelProto model = parsed(R"((int64[9] ids) => (float y) <float[1, 1] table = {0}> {
    turned = Transpose(table)
    y = Gather(turned, ids)
  })");
  ::onnx::TensorProto& table = *model.mutable_graph()->mutable_initializer(0);
  table.clear_float_data();
  table.set_dims(0, 20);
  table.set_dims(1, 100);
  check_cases(list(model), {"gather:shape=100x20:indices=9"});
  table.set_data_location(::onnx::TensorProto::EXTERNAL);
  table.add_external_data()->set_key("location");
  table.mutable_external_data(0)->set_value("missing.bin");
  check_cases(list(model), {"gather:shape=100x20:indices=9"});
}

TEST_CASE("a file that is no model is refused with the cause") {
  const Workspace here;
  const std::string good = parsed(two_layers).SerializeAsString();
  here.write("cut.onnx", good.substr(0, good.size() / 2));
  here.write("empty.onnx", "");
  here.write("pointer.onnx", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n");
  here.write("folder/huge.onnx", good);
  std::filesystem::resize_file(here.path("folder/huge.onnx"), std::uintmax_t{1} << 31);
  here.write("dangling.onnx", parsed("(float[2] x) => (float y) { y = Transpose(z) }").SerializeAsString());
  for (const auto& [file, cause] : {std::pair("cut.onnx", "truncated"),
                                    {"empty.onnx", "no graph"},
                                    {"pointer.onnx", "not an ONNX model"},
                                    {"absent.onnx", "No such file"},
                                    {"folder", "a folder"},
                                    {"folder/huge.onnx", "2 GiB"},
                                    {"dangling.onnx", "nothing gives the input 'z'"}})
    check_could_not_run(here.opcts({"list", "--model", file}), cause);
}

}  // namespace
}  // namespace opcts::testing
