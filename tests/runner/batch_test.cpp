#include <algorithm>

#include "runner/rig.hpp"

namespace opcts::testing {
namespace {

// The first cases run in small batches, until the runner knows their pace.
constexpr Index healthy = 400;
const Words batched{"--batch", "128"};

Index count_with(const Rig& rig, const std::string& out, Status status) {
  return std::ranges::count_if(rig.results(out),
                               [&](const auto& entry) { return entry.second.status == status; });
}

}  // namespace

TEST_CASE("batches give each case the result that it has alone") {
  Rig rig;
  rig.edit_kernel("col2im.kernel", "ky * kernel_w", "ky * kernel_h");
  for (const char* batch : {"1", "128"}) {
    check_exit(rig.opcts({"run", "col2im:variant=portable:dtype=f32", "--kernel-dir", "kernels", "--retries",
                          "0", "--shrink", "0", "--batch", batch, "--out", batch}),
               1);
  }
  const auto alone = rig.results("1");
  const auto together = rig.results("128");
  REQUIRE(together.size() == alone.size());
  CHECK(count_with(rig, "1", Status::pass) > 0);
  for (const auto& [name, result] : alone) {
    CHECK(together.at(name).status == result.status);
    CHECK(together.at(name).compared == result.compared);
    CHECK(together.at(name).symptom == result.symptom);
  }
}

TEST_CASE("a death or an error in a batch costs only the case that has it alone") {
  for (const auto& [fault, status] : {std::pair{"crash", Status::crash},
                                      {"hang", Status::timeout},
                                      {"error", Status::error},
                                      {"lose_context", Status::error}}) {
    const std::string faults = fmt::format("{}:argument=211", fault);
    INFO(faults);
    const Rig rig(faults, healthy);
    // So that the driver has the program in its cache, and only a hang is slow.
    check_exit(rig.opcts({"run", shuffle_case(300)}), 0);
    check_exit(rig.run("out", batched + Words{"--retries", "0", "--timeout", "3"}), 1);
    CHECK(rig.only_struck_failed("out").status == status);
  }
}

TEST_CASE("when a reset ends several batches, the case that does it alone is blamed") {
  const Rig rig("slow:ms=1,reset_device:argument=211", healthy);
  check_exit(rig.run("out", batched + Words{"--jobs", "2"}), 1);
  CHECK(rig.only_struck_failed("out").status == Status::error);
}

TEST_CASE("a crash that only a batch causes is a flake, which fails the gate") {
  const Rig rig("crash_on_full_queue:times=1", healthy);
  check_exit(rig.run("alone"), 0);
  check_exit(rig.run("out", batched), 1);
  CHECK(count_with(rig, "out", Status::flake) == 1);
  CHECK(count_with(rig, "out", Status::pass) == healthy);
  check_contains(rig.read("out/results.jsonl"), "none of them did that alone");
  check_contains(rig.read("out/driver.log"), "output of a batch of these cases:\n[opcts]   channel_shuffle:");
}

TEST_CASE("a batch that is only slow has no timeout") {
  const Rig rig("slow:ms=400:after=200:times=8", healthy);
  check_exit(rig.opcts({"run", shuffle_case(300)}), 0);
  check_exit(rig.run("out", batched + Words{"--timeout", "2"}), 0);
}

TEST_CASE("a batch that kills the device once still fails the resumed run") {
  const Rig rig("kill_device:after=200:times=1", healthy);
  const Words options = batched + Words{"--timeout", "8", "--resume"};
  check_could_not_run(rig.run("out", options), "stays dead");
  std::filesystem::remove(rig.path("fault-dead.count"));
  check_exit(rig.run("out", options), 1);
  CHECK(count_with(rig, "out", Status::error) == 1);
  CHECK(count_with(rig, "out", Status::pass) == healthy);
  check_contains(rig.read("out/results.jsonl"), "any of them may be the cause");
}

TEST_CASE("a device with memory of its own passes, and its lost transfers are caught") {
  Rig rig("own_memory");
  check_exit(rig.opcts({"run", "channel_shuffle:variant=portable:dtype=f32", "--batch", "128"}), 0);
  for (const std::string fault : {"lose_read", "lose_write"}) {
    rig.set_faults("own_memory," + fault + ":after=5:times=1");
    check_exit(rig.run(fault, batched), 1);
  }
}

}  // namespace opcts::testing
