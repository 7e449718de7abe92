#include <filesystem>
#include <regex>

#include "opcts/core/text.hpp"
#include "support/checks.hpp"
#include "support/program.hpp"
#include "support/result_fields.hpp"

namespace opcts::testing {
namespace {

void copy_vector(const Workspace& here, const std::string& name, const std::string& to) {
  std::filesystem::create_directories(here.path(to));
  std::filesystem::copy(ONNX_TEST_DATA "/node/" + name, here.path(to),
                        std::filesystem::copy_options::recursive);
}

}  // namespace

TEST_CASE("ONNX's vectors pass or skip with a reason, on the reference and on the device") {
  const Workspace here;
  const std::regex first_operators(
      "test_(operator_)?(convtranspose|maxpool|maxunpool|depthtospace|spacetodepth).*");
  const std::regex pointwise_operators(
      "test_(operator_|single_)?(abs|add|arg(min|max)|batchnorm|cast|clip|(de)?quantizelinear|div|elu|erf|"
      "exp|"
      "hardsigmoid|hardswish|layer_normalization|leakyrelu|log|log_?softmax|max|min|mul|neg|p?relu|"
      "reduced?_(sum|mean|min|max)|sigmoid|softmax|sqrt|sub|sum|tanh)(like|\\dd)?(_.*)?");
  for (const std::string& device : {std::string("reference"), here.environment.at("OPCTS_DEVICE")}) {
    const Outcome outcome = here.opcts({"onnx", ONNX_TEST_DATA, "--device", device, "--out", device});
    check_exit(outcome, 0);
    check_contains(outcome.out, "not one or two spatial axes");
    const auto reasons = field_by_case(here, device, "reason");
    int passes = 0;
    int pointwise_passes = 0;
    for (const auto& [name, status] : field_by_case(here, device, "status")) {
      if (status != "pass") CHECK(reasons.at(name).find(": ") != std::string::npos);
      if (status == "pass" && std::regex_match(lower_case(name), first_operators)) ++passes;
      if (status == "pass" && std::regex_match(lower_case(name), pointwise_operators)) ++pointwise_passes;
    }
    CHECK(reasons.size() == 1072);
    CHECK(passes == 40);
    CHECK(pointwise_passes == 232);
  }
}

TEST_CASE("a changed stored output fails, and a damaged folder does not stop the others") {
  const Workspace here;
  for (const std::string copy : {"good", "changed", "reshaped"})
    copy_vector(here, "test_convtranspose", "tree/" + copy);
  std::string output = here.read("tree/changed/test_data_set_0/output_0.pb");
  output.back() ^= 1;
  here.write("tree/changed/test_data_set_0/output_0.pb", output);
  here.write("tree/reshaped/test_data_set_0/output_0.pb", here.read("tree/good/test_data_set_0/input_0.pb"));
  const Outcome failed = here.opcts({"onnx", "tree"});
  check_exit(failed, 1);
  check_contains(failed.out, "differs from the stored output");
  check_contains(failed.out, "the stored output is f32 1x1x3x3");

  here.write("tree/cut/model.onnx", here.read("tree/good/model.onnx").substr(0, 50));
  check_could_not_run(here.opcts({"onnx", "tree", "--out", "out"}), "truncated");
  const std::map<std::string, std::string> wanted{
      {"changed", "fail"}, {"cut", "error"}, {"good", "pass"}, {"reshaped", "fail"}};
  CHECK(field_by_case(here, "out", "status") == wanted);
  check_exit(here.opcts({"onnx", "tree/good/", "tree/good/model.onnx"}), 0);
}

TEST_CASE("an output that cannot be judged does not hide a wrong one before it") {
  const Workspace here;
  copy_vector(here, "test_maxpool_with_argmax_2d_precomputed_pads", "pool");
  copy_vector(here, "test_cast_FLOAT_to_DOUBLE", "doubles");
  here.write("pool/test_data_set_0/output_1.pb", here.read("doubles/test_data_set_0/output_0.pb"));
  check_contains(here.opcts({"onnx", "pool", "--device", "reference"}).out, "1 skip");
  std::string values = here.read("pool/test_data_set_0/output_0.pb");
  values.back() ^= 1;
  here.write("pool/test_data_set_0/output_0.pb", values);
  check_exit(here.opcts({"onnx", "pool", "--device", "reference"}), 1);
}

TEST_CASE("onnx refuses a path that holds no test") {
  const Workspace here;
  here.write("empty/notes.txt", "");
  check_could_not_run(here.opcts({"onnx", "absent"}), "there is no folder");
  check_could_not_run(here.opcts({"onnx", "empty"}), "holds a model.onnx");
  check_could_not_run(here.opcts({"onnx", "empty/notes.txt"}), "is not a folder");
  copy_vector(here, "test_convtranspose", "bare");
  std::filesystem::remove_all(here.path("bare/test_data_set_0"));
  check_could_not_run(here.opcts({"onnx", "bare", "--device", "reference"}), "no test_data_set_0");
}

TEST_CASE("a plug-in skips the vectors that it does not cover, and does not pass on none") {
  const Workspace here;
  const std::string covered = ONNX_TEST_DATA "/node/test_abs";
  const std::string uncovered = ONNX_TEST_DATA "/node/test_neg";
  const Outcome some = here.opcts({"onnx", covered, uncovered, "--plugin", ABS_PLUGIN, "--out", "out"});
  check_exit(some, 0);
  check_contains(some.out, "Skipped 1: not covered by the plug-in");
  CHECK(field_by_case(here, "out", "status").at("test_abs") == "pass");
  check_could_not_run(here.opcts({"onnx", uncovered, "--plugin", ABS_PLUGIN}), "nothing was compared");
}

TEST_CASE("onnx does not pass when it compared nothing, and never passes kernel files that did not run") {
  const Workspace here;
  const std::string foreign = ONNX_TEST_DATA "/node/test_acos";
  for (const std::string device : {"reference", "any"}) {
    check_could_not_run(here.opcts({"onnx", foreign, "--device", device, "--out", device}),
                        "1 case skipped, and nothing was compared");
  }
  check_could_not_run(here.opcts({"merge", "any"}), "nothing was compared");
  check_exit(here.opcts({"onnx", foreign, "--baseline", "any/baseline.txt"}), 0);
  const std::string vector = ONNX_TEST_DATA "/node/test_abs";
  check_exit(here.opcts({"kernels", "--out", "mine"}), 0);
  check_could_not_run(here.opcts({"onnx", vector, "--device", "reference", "--kernel-dir", "mine"}),
                      "the reference runs no kernel");
}

}  // namespace opcts::testing
