#include <algorithm>
#include <set>

#include "runner/rig.hpp"

namespace opcts::testing {

TEST_CASE("run records just the names that list prints, and says what it ran on") {
  const Rig rig;
  const Words filter{"channel_shuffle:dtype=f32:variant=portable:build=default:local=auto:groups=3"};
  const Words listed = lines_of(rig.opcts(Words{"list"} + filter).out);
  REQUIRE(listed.size() > 1);
  const Outcome outcome = rig.opcts(Words{"run", "--out", "out", "--seed", "7", "--jobs", "2"} + filter);
  check_exit(outcome, 0);
  Words recorded;
  for (const auto& [name, result] : rig.results("out")) {
    recorded.push_back(name);
    CHECK(result.status == Status::pass);
    CHECK(result.variant == "portable");
  }
  CHECK(std::ranges::is_permutation(recorded, listed));

  const runner::RunFile run = runner::read_run_file(rig.path("out"));
  CHECK(run.info.seed == 7);
  CHECK(run.outcome.verdict() == "pass");
  CHECK(run.outcome.cases() == listed.size());
  CHECK(run.outcome.effort.programs_built > 0);
  check_contains(outcome.out, "Device: " + run.info.device.name);
  check_contains(rig.opcts({"devices"}).out, run.info.device.id + "  " + run.info.device.name);
  CHECK(outcome.err.empty());
}

TEST_CASE("a run that cannot start exits with 2, names the cause and makes no folder") {
  const Rig rig;
  const auto run = [&](const Words& words) { return rig.opcts(Words{"run", "--out", "out"} + words); };
  check_could_not_run(run({"channel_shufle"}), "the nearest is 'channel_shuffle'");
  check_could_not_run(run({"channel_shuffle:groups=9973"}), "matches no case");
  check_could_not_run(run({"channel_shuffle:shape=1x5x2x2:groups=2"}), "C must be a multiple of groups");
  check_could_not_run(run({rig.struck, "--device", "no such device"}), "The devices are");
  check_could_not_run(run({rig.struck, "--shard", "0/2"}), "from 1 to 2");
  check_could_not_run(run({rig.struck, "--shard", "2"}), "I/N");
  check_could_not_run(run({rig.struck, "--baseline", "absent.txt"}), "absent.txt");
  check_could_not_run(run({rig.struck, "--in-process", "--jobs", "2"}), "no workers");
  check_could_not_run(rig.opcts({"run", rig.struck, "--resume"}), "--resume needs --out");
  check_could_not_run(rig.opcts({"worker", "--runner", "1"}), "only the runner");
  CHECK_FALSE(rig.exists("out"));
}

TEST_CASE("a failure says where it is, and prints a command that fails again") {
  const Rig rig;
  rig.edit_kernel("channel_shuffle.kernel", "y, x)", "y, x == 210 ? 0 : x)");
  std::filesystem::rename(rig.path("kernels"), rig.path("it's mine"));
  const Outcome outcome = rig.opcts(
      {"run", rig.struck, "--kernel-dir", "it's mine", "--seed", "5", "--out", "out", "--shrink", "0"});
  check_exit(outcome, 1);
  check_contains(outcome.out, "12 of 2532 elements, within [0:1, 0:6, 0:2, 210:211]");
  const Result result = rig.results("out").at(rig.struck);
  CHECK(result.status == Status::fail);
  CHECK(result.attempts == 3);
  check_contains(outcome.out, "rerun: " + result.rerun);
  const Outcome again = rig.execute({"sh", "-c", result.rerun + " --fail-fast"});
  check_exit(again, 1);
  check_contains(again.out, lines_of(result.reason).at(1));
  CHECK(runner::read_run_file(rig.path("out")).info.kernel_dir == "it's mine");
}

TEST_CASE("the kernels that opcts writes out work as a kernel folder") {
  const Rig rig;
  check_exit(rig.opcts({"kernels", "--out", "kernels"}), 0);
  check_exit(rig.run("out", {"--kernel-dir", "kernels"}), 0);
  check_could_not_run(rig.opcts({"kernels", "--out", "kernels"}), "not empty");
}

TEST_CASE("--fail-fast stops at the first failure, with no retry, and reads as unfinished") {
  const Rig rig("drop_launch");
  check_exit(rig.run("out", {"--fail-fast", "--shrink", "60"}), 1);
  REQUIRE(rig.results("out").size() == 1);
  CHECK(rig.results("out").begin()->second.attempts == 1);
  CHECK_FALSE(rig.outcome("out").is_finished);
}

TEST_CASE("--in-process survives an error code, and stops when the process has lost the device") {
  Rig rig("error:argument=211");
  check_exit(rig.run("out", {"--in-process"}), 1);
  CHECK(rig.only_struck_failed("out").symptom == "CL_OUT_OF_RESOURCES");
  rig.set_faults("lose_context:argument=211");
  check_could_not_run(rig.run("lost", {"--in-process"}), "stays dead");
  CHECK(rig.results("lost").size() == 4);
}

TEST_CASE("over half the cases skipped exits with 2, unless a baseline expects it") {
  Rig rig("small_buffers:bytes=13000");
  check_could_not_run(rig.run("most"), "Over half the cases (6 of 7) were skipped");
  CHECK(rig.outcome("most").verdict() == "incomplete");
  check_contains(rig.read("most/junit.xml"), "<error");
  check_exit(rig.run("expected", {"--baseline", "most/baseline.txt"}), 0);

  rig.set_faults("small_buffers:bytes=40000");
  check_exit(rig.run("few"), 0);
  check_contains(rig.results("few").at(shuffle_case(1000)).reason, "limit of 40000");
  rig.write("empty.txt", "");
  const Outcome gated = rig.run("gated", {"--baseline", "empty.txt"});
  check_exit(gated, 1);
  rig.set_faults("");
  check_exit(rig.run("able"), 0);
  check_exit(rig.opcts({"compare", "able", "few"}), 1);
  check_contains(gated.out, "skip " + shuffle_case(1000) + " (the baseline expects Pass)");
}

TEST_CASE("a terminal gets a progress line") {
  const Rig rig;
  const Outcome outcome =
      rig.execute({"script", "-qec", Rig::program() + " run --cases-from cases.txt --jobs 1", "/dev/null"});
  check_exit(outcome, 0);
  check_contains(outcome.out, "\r1/7 cases");
}

TEST_CASE("a closed standard output costs no result") {
  const Rig rig("drop_launch:argument=211");
  check_exit(rig.execute(Words{"sh", "-c", "\"$@\" >/dev/full", "sh"} + rig.run_command("out")), 2);
  rig.only_struck_failed("out");
}

}  // namespace opcts::testing
