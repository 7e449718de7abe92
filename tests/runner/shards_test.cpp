#include <algorithm>

#include "opcts/runner/results/findings.hpp"
#include "runner/rig.hpp"

namespace opcts::testing {

TEST_CASE("shards are balanced, and together hold each case once") {
  const Rig rig;
  const Words all = lines_of(rig.opcts({"list", "max_unpool"}).out);
  Words joined;
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    const Words part = lines_of(rig.opcts({"list", "max_unpool", "--shard", shard}).out);
    CHECK(part.size() - all.size() / 3 <= 1);
    joined = joined + part;
  }
  std::ranges::sort(joined);
  Words sorted = all;
  std::ranges::sort(sorted);
  CHECK(joined == sorted);
}

TEST_CASE("merge gives the files of one run, and refuses a missing, doubled or mismatched shard") {
  const Rig rig("drop_launch:argument=211,chatter:argument=300");
  check_exit(rig.run("a", {"--shard", "1/2"}), 0);
  check_exit(rig.run("b", {"--shard", "2/2", "--shrink", "60"}), 1);
  check_exit(rig.opcts({"merge", "b", "a", "--out", "whole"}), 1);
  rig.only_struck_failed("whole");
  CHECK(rig.outcome("whole").is_finished);
  check_contains(rig.read("whole/driver.log"), "warning: <script>");
  CHECK(runner::read_findings_file(rig.path("whole")).at(0).shrunk_from == rig.struck);
  check_exit(rig.opcts({"merge", "a", "b", "--baseline", "whole/baseline.txt"}), 0);

  const auto merge = [&](const Words& folders) {
    return rig.opcts(Words{"merge", "--out", "bad"} + folders);
  };
  check_could_not_run(merge({"a"}), "missing shards: 2/2");
  check_could_not_run(merge({"a", "b", "a"}), "shard 1/2 is given twice");
  check_could_not_run(merge({"a", "absent"}), "absent/run.json");
  check_could_not_run(merge({"a", "whole"}), "the number of shards");
  check_exit(rig.run("seeded", {"--shard", "1/2", "--seed", "2"}), 0);
  check_could_not_run(merge({"seeded", "b"}), "the seed");
  rig.run("wider", {"--shard", "1/2", shuffle_case(5)});
  check_could_not_run(merge({"wider", "b"}), "the cases");
  const std::string results = rig.read("a/results.jsonl");
  rig.write("a/results.jsonl", results.substr(results.find('\n') + 1));
  check_could_not_run(merge({"a", "b"}), "the 3 results in a/results.jsonl are not those of the 4 cases");
  CHECK_FALSE(rig.exists("bad"));
}

TEST_CASE("a shard with no case passes, and merges") {
  const Rig rig("", 0);
  check_exit(rig.run("a", {"--shard", "1/2"}), 0);
  check_exit(rig.run("b", {"--shard", "2/2"}), 0);
  check_contains(rig.opcts({"merge", "a", "b"}).out, "PASS: 1 case");
}

}  // namespace opcts::testing
