#include <algorithm>
#include <csignal>

#include "opcts/runner/execution/timeouts.hpp"
#include "runner/rig.hpp"

namespace opcts::testing {
namespace {

Index count_of(std::string_view part, std::string_view text) {
  Index count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace

TEST_CASE("a crash costs exactly its case, which keeps the signal and the last output") {
  const Rig rig("crash:argument=211", 40);
  check_exit(rig.run("out", {"--jobs", "2"}), 1);
  const Result result = rig.only_struck_failed("out");
  CHECK(result.status == Status::crash);
  CHECK(result.signal == SIGSEGV);
  CHECK(result.symptom == "SIGSEGV");
  CHECK(result.variant == "portable");
  CHECK(result.output == "last words of the driver");
  check_contains(rig.read("out/driver.log"), "output of " + rig.struck + "\nlast words of the driver\n");
}

TEST_CASE("a driver that exits with 0 has crashed") {
  const Rig rig("exit:argument=211");
  check_exit(rig.run("out", {"--retries", "0"}), 1);
  CHECK(rig.only_struck_failed("out").symptom == "exit code 0");
}

TEST_CASE("a hang costs exactly its case, and its worker is killed") {
  const Rig rig("hang:argument=211");
  // So that the driver has the program in its cache, and only the hang is slow.
  check_exit(rig.opcts({"run", shuffle_case(300)}), 0);
  check_exit(rig.run("out", {"--timeout", "3"}), 1);
  const Result result = rig.only_struck_failed("out");
  CHECK(result.status == Status::timeout);
  CHECK(result.attempts == 2);
  check_contains(result.output, "waiting for a fence");
  check_contains(result.rerun, "--timeout 3");
  CHECK(kill(rig.wait_for_hang(), 0) != 0);
}

TEST_CASE("the default timeout grows with a case's work") {
  const auto seconds = [](const std::string& name) { return runner::Timeout().of(Case::parse(name)); };
  const std::string layer = "deconv:shape=1x1024x28x28:kernel=2:stride=2:channels=512";
  CHECK(seconds(shuffle_case(300)) == 60);
  CHECK(seconds(layer + ":fill=exact") > 300);
  CHECK(seconds(layer) == doctest::Approx(3 * seconds(layer + ":fill=exact")));
  CHECK(seconds(layer + ":runs=4") == 1800);
}

TEST_CASE("an error code costs its case and not its worker") {
  const Rig rig("error:argument=211");
  check_exit(rig.run("out", {"--retries", "1"}), 1);
  const Result result = rig.only_struck_failed("out");
  CHECK(result.status == Status::error);
  CHECK(result.symptom == "CL_OUT_OF_RESOURCES");
  CHECK(rig.read("out/driver.log").empty());
}

TEST_CASE("a lost context costs exactly its case") {
  const Rig rig("lose_context:argument=211");
  check_exit(rig.run("out"), 1);
  CHECK(rig.only_struck_failed("out").status == Status::error);
}

TEST_CASE(
    "when a reset ends several cases, the one that does it alone is blamed, and the others keep a note") {
  const Rig rig("slow:ms=10,reset_device:argument=211", 200);
  check_exit(rig.run("out", {"--jobs", "2", "--retries", "1"}), 1);
  CHECK(rig.only_struck_failed("out").status == Status::error);
  const auto results = rig.results("out");
  const auto bystander = std::ranges::find_if(results, [](const auto& entry) {
    return entry.second.status == Status::pass && entry.second.attempts == 2;
  });
  REQUIRE(bystander != results.end());
  check_contains(bystander->second.reason, "while " + rig.struck + " was on the device");
}

TEST_CASE("a crash that does not recur is recorded, as a flake") {
  const Rig rig("crash:argument=211:times=1");
  check_exit(rig.run("out"), 1);
  const Result result = rig.only_struck_failed("out");
  CHECK(result.status == Status::flake);
  CHECK(result.signal == SIGSEGV);
  check_contains(result.reason, "attempt 2 passed");
}

TEST_CASE("an intermittent wrong result is a flake, which fails the gate unless the baseline lists it") {
  const Rig rig("drop_launch:argument=211:times=2");
  check_exit(rig.run("first"), 1);
  const Result result = rig.only_struck_failed("first");
  CHECK(result.status == Status::flake);
  CHECK(result.attempts == 3);
  check_contains(result.reason, "check 'unwritten' failed");
  check_contains(rig.read("first/baseline.txt"), rig.struck + ",Flake\n");

  check_exit(rig.run("passes", {"--baseline", "first/baseline.txt"}), 0);
  CHECK(rig.read("passes/baseline.txt") == rig.read("first/baseline.txt"));
  std::filesystem::remove(rig.path("fault-drop_launch.count"));
  check_exit(rig.run("flakes", {"--baseline", "first/baseline.txt"}), 0);
  CHECK(rig.only_struck_failed("flakes").status == Status::flake);
}

TEST_CASE("a worker that a case spoils without a word is replaced") {
  const Rig rig("drop_later_launches:argument=211:times=1", 1200);
  check_exit(rig.run("out"), 1);
  const runner::RunOutcome outcome = rig.outcome("out");
  CHECK_FALSE(outcome.counts.contains(Status::fail));
  CHECK(rig.results("out").rbegin()->second.status == Status::pass);
}

TEST_CASE("a thoroughly broken driver is retried a bounded number of times") {
  const Rig rig("drop_launch", 200);
  const Outcome outcome = rig.run("out");
  check_exit(outcome, 1);
  Index attempts = 0;
  for (const auto& entry : rig.results("out")) attempts += entry.second.attempts;
  CHECK(attempts == rig.cases + 10 * 2);
  check_contains(outcome.out, "1 finding:");
  CHECK(count_of("rerun:", outcome.out) == 2);
  check_contains(outcome.out, "and 151 more");
}

TEST_CASE("a device that stays dead ends the run, and the run resumes once it is back") {
  const Rig rig("kill_device:argument=211:times=1");
  const Words options{"--timeout", "8", "--resume"};
  check_could_not_run(rig.run("out", options), "stays dead");
  CHECK(rig.results("out").size() == 4);
  CHECK(rig.outcome("out").verdict() == "incomplete");
  check_could_not_run(rig.run("out", options), "stays dead");
  CHECK(rig.results("out").size() == 4);

  std::filesystem::remove(rig.path("fault-dead.count"));
  check_exit(rig.run("out", options), 1);
  CHECK(rig.only_struck_failed("out").status == Status::error);
}

TEST_CASE("a device on which every case dies ends the run") {
  const Rig rig("crash_in_compiler", 2000);
  check_could_not_run(rig.run("out", {"--timeout", "1"}), "cases so far crashed");
  CHECK(rig.results("out").begin()->second.variant.empty());
}

TEST_CASE("a run never moves to another device") {
  const Rig rig("crash:argument=211,replace_device:after=1");
  check_could_not_run(rig.run("out", {"--timeout", "8"}), "is offered in its place");
  CHECK(rig.results("out").size() == 4);
}

TEST_CASE("a driver that crashes as it starts is reported") {
  const Rig rig("crash_at_start");
  const Outcome outcome = rig.run("never");
  check_could_not_run(outcome, "the driver died with SIGSEGV as it started");
  check_contains(outcome.err, "last words of the driver");
}

TEST_CASE("a crash as the driver shuts down fails the run, until a baseline allows it") {
  Rig rig("crash_at_exit");
  const Outcome outcome = rig.run("out");
  check_exit(outcome, 1);
  check_contains(outcome.out, "a worker died with SIGSEGV as it shut the driver down");
  check_contains(outcome.out, "FAIL: The driver crashed or hung 1 time");
  check_contains(rig.read("out/junit.xml"), "<failure");
  CHECK(rig.outcome("out").effort.incidents.size() == 1);
  check_exit(rig.opcts({"merge", "out"}), 1);
  const Words gate{"--baseline", "out/baseline.txt"};
  check_exit(rig.run("known", gate), 0);
  check_exit(rig.opcts(Words{"merge", "out"} + gate), 0);
  rig.set_faults("");
  check_exit(rig.run("out", {"--resume"}), 1);
  check_exit(rig.run("mended", gate), 0);
}

TEST_CASE("a worker that cannot start leaves its cases to the others") {
  const Rig rig("crash_at_start:after=1");
  check_exit(rig.run("out", {"--jobs", "2"}), 0);
}

TEST_CASE("driver.log keeps all that a driver prints for a passing case") {
  const Rig rig("chatter:argument=211:lines=20000");
  check_exit(rig.run("out"), 0);
  const std::string log = rig.read("out/driver.log");
  CHECK(log.starts_with("[opcts] output of " + rig.struck + "\nwarning: <script>"));
  CHECK(count_of("\xff\xfe", log) == 2 * 20000);
}

}  // namespace opcts::testing
