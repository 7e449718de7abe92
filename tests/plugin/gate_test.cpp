#include <algorithm>

#include "support/checks.hpp"
#include "support/program.hpp"

namespace opcts::testing {
namespace {

class Port : public Workspace {
 public:
  /// Runs a command on the probe, which behaves as `behaviour` says.
  Outcome as(const std::string& behaviour, std::vector<std::string> words) {
    environment["PROBE"] = behaviour;
    words.insert(words.end(), {"--plugin", PROBE_PLUGIN});
    if (words[0] == "run") words.insert(words.end(), {"--shrink", "0", "--jobs", "1"});
    return opcts(words);
  }
};

void check_fails(const Outcome& outcome, std::string_view cause) {
  check_exit(outcome, 1);
  check_contains(outcome.out, cause);
}

}  // namespace

TEST_CASE("a known wrong value does not excuse a write past the buffer") {
  Port port;
  const std::string row = "copy:shape=9:dtype=u8:layout=nchw";
  check_exit(port.as("wrong", {"run", row, "--out", "first"}), 1);
  CHECK(std::ranges::count(lines_of(port.read("first/baseline.txt")), row + ",Fail") == 1);
  check_exit(port.as("wrong", {"run", row, "--baseline", "first/baseline.txt"}), 0);
  check_fails(
      port.as("wrong and overrun", {"run", row, "--baseline", "first/baseline.txt", "--out", "worse"}),
      "(the baseline expects Fail, but not with guard_written)");
  check_contains(port.read("worse/junit.xml"), "but not with guard_written");
  check_contains(port.opcts({"compare", "first", "worse"}).out, "(now with guard_written)");
  check_exit(port.as("", {"merge", "worse", "--baseline", "first/baseline.txt"}), 1);
  check_exit(port.as("wrong and overrun", {"run", row, "--baseline", "worse/baseline.txt"}), 0);
  check_exit(port.as("", {"run", "--cases-from", "worse/baseline.txt"}), 0);
}

TEST_CASE("a plain Flake filter excuses anything, and the run's baseline ties it") {
  Port port;
  const std::string row = "copy:shape=9:dtype=u8";
  port.write("plain.txt", "copy,Flake\n");
  check_exit(port.as("crash", {"run", row, "--baseline", "plain.txt"}), 0);
  check_exit(port.as("wrong", {"run", row, "--baseline", "plain.txt", "--out", "tied"}), 0);
  check_exit(port.as("", {"run", row, "--baseline", "tied/baseline.txt"}), 0);
  check_fails(port.as("crash", {"run", row, "--baseline", "tied/baseline.txt"}), "but not with crash");
}

TEST_CASE("a plug-in that covers less than its baseline says fails the gate") {
  Port port;
  check_exit(port.as("", {"run", "--out", "first"}), 0);
  const auto gate = [&](const std::string& behaviour, std::vector<std::string> words = {}) {
    words.insert(words.begin(), {"run", "--baseline", "first/baseline.txt"});
    return port.as(behaviour, words);
  };
  check_exit(gate("", {"--out", "same"}), 0);
  CHECK(port.read("same/baseline.txt") == port.read("first/baseline.txt"));
  check_fails(gate("short"), "only short rows");
  check_fails(gate("renamed"), "No longer covered: copy:");
  check_fails(gate("only u8", {"--out", "less"}), "FAIL: The plug-in no longer covers");
  check_contains(port.read("less/junit.xml"), "<failure");
  check_contains(port.read("less/report.html"), "only u8");
  check_exit(gate("only u8", {"copy:dtype=u8"}), 0);
  check_exit(port.as("only u8", {"run", "--baseline", "less/baseline.txt"}), 0);
  check_exit(port.as("", {"run", "--baseline", "less/baseline.txt"}), 0);
}

TEST_CASE("merge sees lost coverage, whether the shards had the baseline or not") {
  Port port;
  check_exit(port.as("", {"run", "--out", "first"}), 0);
  for (const std::string shard : {"1", "2"}) {
    check_exit(port.as("short", {"run", "--shard", shard + "/2", "--out", "gated" + shard, "--baseline",
                                 "first/baseline.txt"}),
               1);
    check_exit(port.as("only u8", {"run", "--shard", shard + "/2", "--out", "bare" + shard}), 0);
  }
  check_fails(port.opcts({"merge", "gated1", "gated2", "--baseline", "first/baseline.txt", "--out", "whole"}),
              "only short rows");
  check_exit(port.opcts({"merge", "gated1", "gated2", "--baseline", "whole/baseline.txt"}), 0);
  check_fails(port.opcts({"merge", "bare1", "bare2", "--baseline", "first/baseline.txt"}),
              "no case of copy:dtype=qs8 ran");
}

TEST_CASE("compare fails when a plug-in has given cases up, and not when a run asked for fewer") {
  Port port;
  for (const std::string behaviour : {"all", "only u8", "short"})
    check_exit(port.as(behaviour, {"run", "--out", behaviour}), 0);
  check_fails(port.opcts({"compare", "all", "only u8"}), "No longer covered by the plug-in");
  check_exit(port.opcts({"compare", "only u8", "all"}), 0);
  check_fails(port.as("short", {"compare", "all", "short"}), "only short rows");
  check_exit(port.as("", {"run", "copy:dtype=u8", "--out", "filtered"}), 0);
  check_exit(port.opcts({"compare", "all", "filtered"}), 0);
  check_exit(port.as("", {"compare", "all", "filtered"}), 0);
}

TEST_CASE("compare fails when a plug-in no longer takes a case that it was timed on") {
  Port port;
  for (const std::string behaviour : {"all", "only u8"})
    check_exit(port.as(behaviour, {"bench", "--level", "quick", "--samples", "3", "--out", behaviour}), 0);
  check_contains(port.opcts({"compare", "all", "only u8"}).out, "Timed before, not now");
}

}  // namespace opcts::testing
