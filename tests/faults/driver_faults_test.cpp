// Drivers that misbehave as real ones have, through the OpenCL layer.

#include <doctest/doctest.h>

#include "opcts/core/case.hpp"
#include "opcts/core/text.hpp"
#include "support/program.hpp"

namespace opcts::testing {
namespace {

const std::string shuffle = "channel_shuffle:variant=portable";
const std::string sums = "col2im:variant=portable";

// A result's line starts {"case":"NAME","status":"STATUS".
std::vector<Case> failing_cases(const std::string& fault, const std::string& filter, bool stops_at_first) {
  Workspace workspace;
  workspace.environment["OPENCL_LAYERS"] = OPCTS_FAULT_LAYER;
  workspace.environment["OPCTS_FAULTS"] = fault;
  std::vector<std::string> words{"run",    filter, "--device",  "opencl", "--out",    "out",
                                 "--jobs", "1",    "--retries", "0",      "--shrink", "0"};
  if (stops_at_first) words.emplace_back("--fail-fast");
  check_exit(workspace.opcts(words), 1);
  std::vector<Case> failing;
  for (const std::string& line : lines_of(workspace.read("out/results.jsonl"))) {
    const std::vector<std::string_view> fields = split(line, '"');
    if (fields.at(7) == "pass" || fields[7] == "skip") continue;
    // An error would mean that the fault was announced, or that the layer broke the build.
    CHECK_MESSAGE(fields[7] == "fail", line);
    failing.push_back(Case::parse(fields[3]));
  }
  CHECK_FALSE(failing.empty());
  return failing;
}

void check_caught(const std::string& fault, const std::string& filter) {
  INFO(fault);
  failing_cases(fault, filter, true);
}

using Axis = std::function<bool(const Case&)>;

Axis with(const std::string& key, const std::string& value) {
  return [=](const Case& test) { return test.text(key) == value; };
}

// Runs every case of the filter: some with the axis fail, and all without it pass.
void check_caught_only(const Axis& axis, const std::string& fault, const std::string& filter) {
  INFO(fault);
  for (const Case& test : failing_cases(fault, filter, false)) CHECK_MESSAGE(axis(test), test.name());
}

TEST_CASE("lost work, lost transfers and ignored arguments are caught") {
  for (const char* fault :
       {"drop_launch:every=97", "drop_last_group", "lose_write:every=97", "lose_read:every=97",
        "lose_write:past=65536", "lose_read:past=65536", "ignore_argument"})
    check_caught(fault, shuffle);
}

TEST_CASE("miscompiled built-ins are caught") {
  check_caught("short_fma", "deconv:variant=portable:dtype=f32");
  check_caught("flooring_rint", "deconv:variant=portable:dtype=qs8");
  check_caught("truncate_halves", sums + ":dtype=f16");
}

TEST_CASE("each kind of memory catches a fault that the others miss") {
  check_caught_only(with("memory", "subbuffer"), "ignore_subbuffer_origin", shuffle);
  check_caught_only(with("memory", "mapped"), "stale_map", shuffle);
  check_caught_only(with("memory", "host"), "ignore_host_pointer", shuffle);
}

TEST_CASE("each form of launch catches a fault that the others miss") {
  const std::string f32 = "channel_shuffle:dtype=f32";
  check_caught_only(with("work_offset", "4099"), "ignore_work_offset", f32);
  check_caught_only(with("local", "7"), "drop_last_group:local=7", f32);
  // Only portable kernels hold LOCATE. Tuned ones choose large groups by themselves.
  check_caught_only(with("local", "256"), "drop_last_group:local=256:source=LOCATE", f32);
  check_caught_only(with("grid", "y"), "limit_groups:dimension=1", shuffle);
  check_caught_only(with("grid", "z"), "limit_groups:dimension=2", shuffle);
  check_caught_only([](const Case& test) { return test.shape().product() > 65536; }, "limit_items", shuffle);
}

TEST_CASE("each way to build catches a fault that the others miss") {
  check_caught_only(with("build", "unoptimized"), "truncate_halves:source=-cl-opt-disable",
                    sums + ":dtype=f16");
  check_caught_only(with("build", "constants"), "misfold_arrays", shuffle);
}

TEST_CASE("each special fill catches a fault that the others miss") {
  check_caught_only(with("fill", "subnormal"), "flush_subnormals", sums + ":dtype=bf16");
  check_caught_only(with("fill", "nonfinite"), "saturate_halves", sums + ":dtype=f16");
}

}  // namespace
}  // namespace opcts::testing
