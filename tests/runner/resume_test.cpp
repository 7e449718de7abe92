#include <unistd.h>

#include <csignal>
#include <fstream>

#include "runner/rig.hpp"

namespace opcts::testing {
namespace {

bool is_running(pid_t process) {
  std::string status;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), status);
  return !status.empty() && status.find(") Z ") == std::string::npos;
}

void check_resumes_to_a_pass(const Rig& rig) {
  const std::string before = rig.read("out/results.jsonl");
  CHECK(rig.outcome("out").verdict() == "incomplete");
  check_could_not_run(rig.opcts({"merge", "out"}), "unfinished");
  check_could_not_run(rig.run("out"), "not empty");
  check_exit(rig.run("out", {"--resume"}), 0);
  CHECK(rig.results("out").size() == rig.cases);
  CHECK(rig.read("out/results.jsonl").starts_with(before.substr(0, before.rfind('\n'))));
  CHECK(rig.outcome("out").counts.at(Status::pass) == rig.cases);
}

}  // namespace

TEST_CASE("after a signal no worker is left, nothing is lost, and --resume finishes the run") {
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    INFO(signal);
    const Rig rig("hang:argument=211:times=1");
    const pid_t runner = rig.start(rig.run_command("out"));
    const pid_t worker = rig.wait_for_hang();
    wait_until([&] { return lines_of(rig.read("out/results.jsonl")).size() == 3; });
    kill(runner, signal);
    const Outcome outcome = rig.wait(runner);
    wait_until([&] { return !is_running(worker); });
    if (signal == SIGKILL) {
      rig.write("out/results.jsonl", rig.read("out/results.jsonl") + R"({"case":"channel_sh)");
    } else {
      check_could_not_run(outcome, "3 of 7 cases done: it was interrupted");
      check_contains(rig.read("out/junit.xml"), "<error");
      check_contains(rig.read("out/report.html"), "Verdict: incomplete");
    }
    check_resumes_to_a_pass(rig);
  }
}

TEST_CASE("a signal that reaches the workers too blames no case") {
  const Rig rig("hang:argument=211:times=1");
  const pid_t runner = rig.start(rig.run_command("out"));
  const pid_t worker = rig.wait_for_hang();
  kill(worker, SIGTERM);
  kill(runner, SIGTERM);
  check_exit(rig.wait(runner), 2);
  check_resumes_to_a_pass(rig);
}

TEST_CASE("when the disk takes no more, the run stops with whole lines, and resumes") {
  // The limit is the runner's alone: a driver needs room for its own files.
  const std::string script =
      "\"$@\" & until test -s out/results.jsonl; do sleep 0.01; done; prlimit --pid $! --fsize=40000; wait "
      "$!";
  Rig rig("slow:ms=2", 400);
  check_could_not_run(rig.execute(Words{"sh", "-c", script, "sh"} + rig.run_command("out")),
                      "cannot write out/results.jsonl");
  CHECK(rig.read("out/results.jsonl").ends_with("}\n"));
  rig.set_faults("");
  check_resumes_to_a_pass(rig);
}

TEST_CASE("--resume refuses another run, and leaves its results alone") {
  Rig rig;
  check_exit(rig.run("out", {"--resume"}), 0);
  const std::string results = rig.read("out/results.jsonl");
  const auto check_refused_for = [&](const Words& more, std::string_view cause) {
    check_could_not_run(rig.run("out", more + Words{"--resume"}), cause);
    CHECK(rig.read("out/results.jsonl") == results);
  };
  check_refused_for({"--seed", "2"}, "the seed: 1, not 2");
  check_refused_for({"--shard", "1/2"}, "the shard: 1/1, not 1/2");
  check_refused_for({shuffle_case(5)}, "the cases");
  rig.edit_kernel("channel_shuffle.kernel", "KERNEL", "\nKERNEL");
  check_refused_for({"--kernel-dir", "kernels"}, "the kernels: embedded");
  rig.set_faults("replace_device");
  check_refused_for({}, "the device");
  rig.set_faults("");

  const runner::RunFile run = runner::read_run_file(rig.path("out"));
  const auto rewrite = [&](const std::function<void(runner::RunInfo&)>& change) {
    runner::RunInfo info = run.info;
    change(info);
    runner::write_run_file(rig.path("out"), info, run.outcome);
  };
  rewrite([](auto& info) { info.suite = "0.0.1"; });
  check_refused_for({}, "the suite version: 0.0.1");
  rewrite([](auto& info) { info.device.driver = "older"; });
  check_refused_for({}, "the driver: older");
  rewrite([](auto& info) { info.device.id = "opencl:9.9"; });
  check_refused_for({}, "the device: opencl:9.9");
  rig.write("out/run.json", R"({"format_version": 99})");
  check_refused_for({}, "format version 99");

  rewrite([](auto&) {});
  check_exit(rig.run("out", {"--resume"}), 0);
  CHECK(rig.read("out/results.jsonl") == results);
  rig.write("out/results.jsonl", "garbage\n" + results);
  check_could_not_run(rig.run("out", {"--resume"}), "results.jsonl:1: ");
}

TEST_CASE("two runs cannot write to one folder") {
  const Rig rig("hang:argument=211:times=1");
  const pid_t first = rig.start(rig.run_command("out"));
  rig.wait_for_hang();
  check_could_not_run(rig.run("out", {"--resume"}), "another opcts is writing");
  kill(first, SIGTERM);
  check_exit(rig.wait(first), 2);
}

TEST_CASE("time that the runner spends stopped is no hang") {
  const Rig rig("hang:argument=211:times=1");
  const pid_t runner = rig.start(rig.run_command("out", {"--timeout", "4"}));
  rig.wait_for_hang();
  kill(runner, SIGSTOP);
  usleep(4'500'000);
  kill(runner, SIGCONT);
  usleep(200'000);
  kill(runner, SIGTERM);
  check_exit(rig.wait(runner), 2);
  CHECK_FALSE(rig.results("out").contains(rig.struck));
}

}  // namespace opcts::testing
