#include "opcts/runner/results/findings.hpp"

#include "runner/rig.hpp"

namespace opcts::testing {
namespace {

runner::Finding only_finding(const Rig& rig) {
  const std::vector<runner::Finding> findings = runner::read_findings_file(rig.path("out"));
  REQUIRE(findings.size() == 1);
  return findings[0];
}

std::string in_common(const std::function<bool(const Case&)>& fails) {
  runner::Findings findings;
  int ordinal = 0;
  for (const char* dtype : {"f32", "f16", "bf16", "u8"}) {
    for (const char* layout : {"nchw", "nhwc"}) {
      for (int width = 1; width <= 40; ++width, ++ordinal) {
        Case test =
            Case::parse(fmt::format("im2col:dtype={}:layout={}:kernel=1:pad={}", dtype, layout, ordinal % 7));
        test.set("shape", from_nchw(Dims{1, 1 + ordinal % 3, 2 + ordinal % 11, width}, test.layout()));
        const Result result{test.name(), fails(test) ? Status::fail : Status::pass, "im2col"};
        if (result.status == Status::pass) {
          findings.add_pass(result);
        } else {
          findings.add_failure(result);
        }
      }
    }
  }
  return findings.list().at(0).in_common;
}

Index width_of(const Case& test) { return test.input().image().w; }

}  // namespace

TEST_CASE("a finding says what its cases have in common, and invents nothing") {
  CHECK(in_common([](const Case& it) { return it.dtype() == DType::f16 && width_of(it) % 2 == 1; }) ==
        "only dtype=f16 with an odd width");
  CHECK(in_common([](const Case& it) {
          return element_size(it.dtype()) == 2 && it.layout() == Layout::nhwc;
        }) == "only dtype=bf16|f16 with layout=nhwc");
  CHECK(in_common([](const Case& it) { return width_of(it) > 32; }) == "only a width of 33 or more");
  CHECK(in_common([](const Case& it) { return width_of(it) % 8 == 0; }) ==
        "only a width that is a multiple of 8");
  CHECK(in_common([](const Case& it) { return !it.is_default("pad"); }) == "only pad set");
  CHECK(in_common([](const Case& it) { return it.border("pad").top > 4; }) == "only a pad[0] of 5 or more");
  CHECK(in_common([](const Case& it) { return runner::digest_of(it.name()) % 8 == 0; }).empty());
  CHECK(in_common([](const Case&) { return true; }) == "no case of this operator passed");
}

TEST_CASE("many failures from one bug read as one finding, with a smallest case") {
  const Rig rig;
  rig.edit_kernel("channel_shuffle.kernel", "y, x)", "y, x == 2 && src_shape[3] % 2 == 1 ? 0 : x)");
  std::string list;
  for (int width = 3; width < 200; ++width) {
    list +=
        fmt::format("channel_shuffle:shape=2x{}x3x{}:groups=3:variant=portable:padding={}:split=2x1x1x1\n",
                    6 + width % 5 * 3, width, width % 3);
  }
  rig.write("cases.txt", list);
  const Outcome outcome = rig.run("out", {"--kernel-dir", "kernels", "--shrink", "60"});
  check_exit(outcome, 1);
  const runner::Finding finding = only_finding(rig);
  CHECK(finding.count == 99);
  CHECK(finding.in_common == "only an odd width");
  const Case smallest = Case::parse(finding.example.name);
  CHECK(smallest.problem_name() == "channel_shuffle:shape=1x1x1x3:dtype=f32:layout=nchw");
  CHECK((smallest.is_default("padding") && smallest.is_default("split")));
  check_contains(outcome.out, "shrunk to: " + finding.example.name);
  check_exit(rig.execute({"sh", "-c", finding.example.rerun + " --fail-fast"}), 1);
  CHECK(rig.results("out").size() == 197);
}

TEST_CASE("a crash is shrunk through workers that die of it") {
  const Rig rig("crash:argument=211", 2);
  check_exit(rig.run("out", {"--shrink", "60", "--retries", "0"}), 1);
  const runner::Finding finding = only_finding(rig);
  CHECK(finding.example.status == Status::crash);
  CHECK(Case::parse(finding.example.name).shape() == Dims{1, 1, 1, 211});
  rig.only_struck_failed("out");
}

TEST_CASE("a candidate that hangs ends the shrinking within its budget, and costs no result") {
  const Rig rig("drop_launch:argument=211,hang:argument=211:after=1");
  check_exit(rig.run("out", {"--shrink", "1", "--retries", "0"}), 1);
  CHECK(only_finding(rig).shrunk_from.empty());
  CHECK(rig.only_struck_failed("out").status == Status::fail);
}

TEST_CASE("a flake is shrunk by trying each candidate several times") {
  const Rig rig("drop_launch:argument=211:every=5:after=-4");
  check_exit(rig.run("out", {"--shrink", "60"}), 1);
  const runner::Finding finding = only_finding(rig);
  CHECK(finding.example.status == Status::flake);
  CHECK(Case::parse(finding.example.name).shape() == Dims{1, 1, 1, 211});
}

}  // namespace opcts::testing
