#include "opcts/runner/results/baseline.hpp"

#include <sstream>

#include "runner/rig.hpp"

namespace opcts::testing {
namespace {

using runner::Baseline;
using runner::Symptoms;

const std::string half = "im2col:shape=1x2x3x3:dtype=f16:layout=nchw:kernel=2";
const std::string single = "im2col:shape=1x2x3x3:dtype=f32:layout=nchw:kernel=2";

Baseline baseline_of(std::string_view text, Baseline::Names names = Baseline::Names::cases) {
  const Workspace here;
  here.write("baseline.txt", text);
  return {here.path("baseline.txt"), names};
}

Result failing(const std::string& name, std::string_view symptoms, Status status = Status::fail) {
  return {.name = name, .status = status, .fails_with = Symptoms::parse(symptoms)};
}

std::string accepting(std::string_view text, const std::vector<Result>& results) {
  Baseline baseline = baseline_of(text);
  for (const Result& result : results) baseline.take(result);
  std::ostringstream out;
  baseline.write_accepting(out, {}, {});
  Baseline written = baseline_of(out.str());
  for (const Result& result : results) CHECK(written.take(result).is_accepted);
  return out.str();
}

}  // namespace

TEST_CASE("with a baseline, only changes fail") {
  Rig rig("drop_launch:argument=211");
  check_exit(rig.run("first"), 1);
  const Words gate{"--baseline", "first/baseline.txt"};
  check_exit(rig.run("same", gate), 0);
  CHECK(rig.only_struck_failed("same").attempts == 1);

  rig.set_faults("error:argument=211");
  check_contains(rig.run("worse", gate).out, "error " + rig.struck + " (the baseline expects Fail)");
  rig.set_faults("drop_launch:argument=211,drop_launch:argument=300");
  check_contains(rig.run("wider", gate).out, "FAIL: 1 of 7 cases did not match the baseline");
  rig.set_faults("");
  const Outcome mended = rig.run("mended", gate);
  check_exit(mended, 1);
  check_contains(mended.out, "pass " + rig.struck + " (the baseline expects Fail)");
  check_contains(mended.out, "would accept this run: mended/baseline.txt");
  check_contains(rig.read("mended/report.html"), "that the baseline does not expect");
  check_exit(rig.run("accepted", {"--baseline", "mended/baseline.txt"}), 0);

  rig.set_faults("replace_device");
  check_could_not_run(rig.run("elsewhere", gate), "is for the device");
  rig.write("torn.txt", "channel_shuffle:dtype=f32,Fail\n\nchannel_shuffle:groups=2,Crash\n");
  check_could_not_run(rig.run("torn", {"--baseline", "torn.txt"}), "torn.txt:3: both this line and line 1");
  CHECK_FALSE(rig.exists("torn"));
}

TEST_CASE("a baseline is read as people save it") {
  for (const std::string& text :
       Words{half + ",Fail", "\xEF\xBB\xBF" + half + ",Fail\r\n",
             "\n# why\r\r  " + half + " ,  FAIL  # known\r",
             "IM2COL : kernel=2x2 : dtype=F16 : shape=1X2X3X3,fail\n",
             "name,Status\n\"" + half + "\",\"Fail\",,\n,,\n", half + ";Fail\n", half + "\tFail\n",
             fmt::format("{0},Fail\n{0},Fail\n", half), "im2*:dtype=f16,Fail#a, b\n"}) {
    INFO(text);
    const Baseline baseline = baseline_of(text);
    CHECK(baseline.expected(half) == Status::fail);
    CHECK(baseline.expected(single) == Status::pass);
  }
}

TEST_CASE("a baseline's mistakes are refused by line") {
  const auto check_line_two = [](const std::string& line, const std::string& cause) {
    check_refused([&] { baseline_of(half + ",Fail\n" + line); }, "baseline.txt:2: " + cause);
  };
  check_line_two(single, "expected name,Status");
  check_line_two(single + ",Fial", "unknown status 'fial'");
  check_line_two("im2coll,Fail", "unknown operator");
  check_line_two("im2col:shape=1x2x3x3:kernel=4,Fail", "");
  check_line_two("im2col:dtype=f16:kernel=2:shape=1x2x3x3,Crash", "line 1 lists the same case as Fail");
  check_line_two(single + ",Fail # fails-with: valeus", "unknown symptom 'valeus'");
  check_line_two(single + ",Fail # fails-with:", "fails-with names no symptom");
  check_line_two("# fails-with: values", "expected '# fails-with: SYMPTOMS in NAME'");
  check_line_two("# fails-with: values in im2coll", "unknown operator");
  check_line_two("# must-cover: im2col", "must-cover takes one case's name");
  check_line_two(std::string("i\0m\0", 4), "this is UTF-16");
}

TEST_CASE("a name outranks a filter, and a narrower filter a wider") {
  const std::string wide = "im2col,Fail\n";
  CHECK(baseline_of(half + ",Pass\n" + wide).expected(half) == Status::pass);
  CHECK(baseline_of("im2col:dtype=f16,Crash\n" + wide + "*,Skip\n").expected(half) == Status::crash);
  CHECK(baseline_of("im2col:dtype=f16,Crash\n" + wide).expected(single) == Status::fail);
  check_refused([&] { baseline_of(wide + "*:dtype=f16,Crash").expected(half); }, "both this line and line 1");
  CHECK(baseline_of("test_a#1 (b),Fail # c\nim2col,Skip", Baseline::Names::any).expected("Test_a#1 (b)") ==
        Status::fail);
}

TEST_CASE("an entry is tied to its symptoms by a comment after it, or anywhere by one that names it") {
  for (const std::string& text : Words{
           half + ",Fail # fails-with: values unwritten",
           half + ",Flake # why # Fails-With: Values, unwritten # so",
           fmt::format("# fails-with: values unwritten in {0}\n{0},Fail", half),
           "im*:kernel=2:dtype=f16,Flake\n\"# fails-with: values unwritten in IM*:dtype=f16:kernel=2\",,\r\n",
           "im2col,Fail # fails-with: values\n*:dtype=f16,Fail # fails-with: unwritten\n",
           "im2col,Fail\nim2col:dtype=f16,Fail # fails-with: values unwritten\n",
           fmt::format("{0},Fail # fails-with: values unwritten\n{0},Fail\n", half)}) {
    INFO(text);
    const Baseline baseline = baseline_of(text);
    for (const char* same : {"values", "unwritten", "rms", "values unwritten"})
      CHECK(baseline.standing_of(failing(half, same)).is_accepted);
    CHECK(baseline.standing_of(failing(half, "values guard_written")).new_symptoms.text() == "guard_written");
    CHECK_FALSE(baseline.standing_of(failing(half, "crash", Status::crash)).is_accepted);
    CHECK_FALSE(baseline.standing_of(failing(half, "crash", Status::flake)).is_accepted);
  }
  CHECK_FALSE(baseline_of("im2col,Fail # fails-with: rms").standing_of(failing(half, "values")).is_accepted);
  for (const char* text :
       {"im2col,Flake", "im2col,Flake # fails-with: any", "im2col,Flake # it fails with: values",
        "# im2col,Flake # fails-with: values\nim2col,Flake",
        "im2col,Flake # fails-with: values\n*:dtype=f16,Flake"}) {
    INFO(text);
    CHECK(baseline_of(text).standing_of(failing(half, "crash", Status::crash)).is_accepted);
  }
}

TEST_CASE("the baseline that accepts a run ties what was loose, and widens no filter") {
  const Result wrong = failing(single, "values");
  const Result overrun = failing(half, "guard_written");
  CHECK(accepting("im2col,Flake # why\n", {wrong, overrun}) ==
        "# fails-with: values guard_written in im2col\nim2col,Flake # why\n");
  const std::string tied = "im2col,Flake # fails-with: values\n";
  CHECK(accepting(tied, {wrong, overrun}) ==
        fmt::format("{0}# fails-with: values guard_written in {1}\n{1},Flake\n", tied, half));
  const std::string named = fmt::format("# fails-with: values in {0}\n{0},Fail\n", single);
  CHECK(accepting(named, {wrong}) == named);
  CHECK(accepting(named, {{single, Status::pass}}).empty());
  CHECK(accepting(named, {failing(single, "crash", Status::crash)}) == single + ",Crash\n");
  CHECK(accepting("im2col,Flake # fails-with: any\n", {wrong}) == "im2col,Flake # fails-with: any\n");
}

TEST_CASE("a result that was stored without its symptoms gets them from its reason") {
  const auto symptoms = [](std::string_view status, std::string_view reason) {
    return runner::parse_result(fmt::format(R"({{"case":"a","status":"{}","reason":"{}"}})", status, reason))
        .fails_with.text();
  };
  CHECK(symptoms("fail", "check 'values' failed on 'output'\\ncheck 'guard_written' failed") ==
        "values guard_written");
  CHECK(symptoms("flake", "the worker died\\nthat was attempt 1, a crash; attempt 2 passed") == "crash");
  CHECK(symptoms("timeout", "no answer") == "timeout");
}

TEST_CASE("a retry that fails in another way counts against a tied entry") {
  const Rig rig("drop_launch:argument=211:times=1,crash:argument=211:after=1");
  rig.write("known.txt", rig.struck + ",Flake # fails-with: unwritten\n");
  const Outcome outcome = rig.run("out", {"--baseline", "known.txt"});
  check_exit(outcome, 1);
  check_contains(outcome.out, "but not with crash");
  check_contains(outcome.out, "attempt 2 failed with crash");
}

TEST_CASE("a baseline names its device in full, or by a pattern") {
  const DeviceInfo device{.name = "Acme 40 [Ti]"};
  for (const char* text : {"#Device : acme 40 [ti]", "# device: Acme*",
                           "# device: Other\n# device: Acme 40 [Ti]", "# devices vary"}) {
    CHECK_NOTHROW(baseline_of(text).require_device(device));
  }
  check_refused([&] { baseline_of("# device: Acme 40").require_device(device); }, "not 'Acme 40 [Ti]'");
}

TEST_CASE("the baseline that accepts a run changes as little as it can") {
  const Result passes{half, Status::pass};
  const Result fails{single, Status::fail};
  CHECK(accepting("# why\nmax_pool,Crash\n" + half + ",Fail\n" + half + ",Fail\n", {passes, fails}) ==
        "# why\nmax_pool,Crash\n" + single + ",Fail\n");
  CHECK(accepting("im2col,Fail\n", {passes, fails}) == "im2col,Fail\n" + half + ",Pass\n");
  CHECK(accepting("im2col,Fail\n", {passes}).empty());
  CHECK(accepting("im2col,Flake\n", {passes, {single, Status::crash}}) == "im2col,Flake\n");
  CHECK(accepting("im2col,Flake\n", {{single, Status::skip}}) == single + ",Skip\n");
}

}  // namespace opcts::testing
