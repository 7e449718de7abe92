#include "opcts/runner/results/baseline.hpp"

#include <sstream>

#include "runner/rig.hpp"

namespace opcts::testing {
namespace {

using runner::Baseline;

const std::string half = "im2col:shape=1x2x3x3:dtype=f16:layout=nchw:kernel=2";
const std::string single = "im2col:shape=1x2x3x3:dtype=f32:layout=nchw:kernel=2";

Baseline baseline_of(std::string_view text, Baseline::Names names = Baseline::Names::cases) {
  const Workspace here;
  here.write("baseline.txt", text);
  return {here.path("baseline.txt"), names};
}

std::string accepting(std::string_view text, const std::vector<Result>& results) {
  Baseline baseline = baseline_of(text);
  for (const Result& result : results) baseline.take(result);
  std::ostringstream out;
  baseline.write_accepting(out, {});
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
