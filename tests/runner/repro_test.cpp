#include "runner/rig.hpp"

namespace opcts::testing {
namespace {

/// Writes, builds and runs the reproducer.
Outcome reproduce(const Rig& rig, const std::string& name, const Words& more = {}) {
  std::filesystem::remove_all(rig.path("repro"));
  check_exit(rig.opcts(Words{"repro", name, "--out", "repro"} + more), 0);
  return rig.execute(
      {"sh", "-c", "cd repro && cc -std=c99 -Wall -Wextra -Werror repro.c -o repro -lOpenCL && ./repro"});
}

const Words edited{"--kernel-dir", "kernels"};

}  // namespace

TEST_CASE("a reproducer exits with 1 on the mismatch, and with 0 once its kernel is mended") {
  const Rig rig;
  rig.edit_kernel("channel_shuffle.kernel", "y, x)", "y, x == 210 ? 0 : x)");
  const Outcome outcome = reproduce(rig, rig.struck, edited);
  check_exit(outcome, 1);
  check_contains(outcome.out, "output[210]: got 0x");
  check_contains(outcome.out, "12 wrong elements");
  check_contains(rig.read("repro/README.txt"), "kernel0.cl with options '-");

  std::string source = rig.read("repro/kernel0.cl");
  rig.write("repro/kernel0.cl", source.replace(source.find("x == 210"), 8, "x == -10"));
  check_exit(rig.execute({"sh", "-c", "cd repro && ./repro"}), 0);
  check_exit(rig.execute({"sh", "-c", "cd repro && ./repro 'no such device'"}), 2);
  check_could_not_run(rig.execute({"repro/repro"}), "run this in its own folder");
}

TEST_CASE("a reproducer keeps to a kernel's limit on groups") {
  const Rig rig;
  check_exit(reproduce(rig, rig.struck, {"--max-group", "24"}), 0);
  check_contains(rig.read("repro/kernel0.cl"), "reqd_work_group_size(24, 1, 1)");
}

TEST_CASE("a reproducer passes what the fixture passes") {
  const Rig rig;
  for (const char* name : {
           "deconv:shape=1x16x4x4:kernel=3:variant=portable:memory=mapped",
           "deconv:shape=1x4x3x3:dtype=f16:kernel=2:stride=2:channels=3:bias=1:variant=upsample:memory=host",
           "col2im:shape=1x16x4:size=5:kernel=2:fill=nonfinite",
           ("deconv:shape=1x4x3x3:dtype=qs8:kernel=2:channels=2:weight_scale=0.3x0.01:out_scale=7:"
            "memory=subbuffer"),
           "channel_shuffle:shape=1x6x5x7:groups=3:variant=block:split=1x2x2x1:valid=0x0x1x0x0x0x0x1",
           "max_unpool:shape=1x2x4x4:dtype=s64:kernel=2:stride=2:targets=repeated:view=strided",
           "channel_shuffle:shape=0x2x2x2",
       }) {
    INFO(name);
    check_exit(reproduce(rig, name), 0);
  }
}

TEST_CASE("a reproducer sees a write outside the window's part, and a small error in every sum") {
  const Rig rig;
  rig.edit_kernel("channel_shuffle.kernel", "x = at[3];",
                  "x = at[3];\n  dst_store(dst_offset, src(0, 0, 0, 0));");
  check_contains(reproduce(rig, rig.struck + ":split=1x3x1x1", edited).out, "first-part.low.bin: 1 wrong");

  rig.edit_kernel("weighted_sum.h", "CAST(float, total)", "(total * 1.0002f)");
  const std::string sums = "deconv:shape=1x1024x8x8:kernel=1:channels=2:variant=portable:fill=real";
  check_contains(rig.opcts(Words{"run", sums, "--fail-fast"} + edited).out, "check 'rms' failed");
  const Outcome outcome = reproduce(rig, sums, edited);
  check_exit(outcome, 1);
  check_contains(outcome.out, "the RMS error is past the bound");

  rig.edit_kernel("weighted_sum.h", "CAST(float, total)", "(total * 1.01f)");
  check_contains(reproduce(rig, sums, edited).out, "wrong elements");
}

TEST_CASE("a dropped read of one element past an input in host memory crashes the case and its reproducer") {
  const Rig rig;
  rig.edit_kernel("channel_shuffle.kernel", "x = at[3];",
                  "x = at[3];\n  (void)((volatile __global const uint*)src_data)[src_of(at) + 1];");
  const std::string name = "channel_shuffle:shape=1x4x3x5:groups=2:variant=portable";
  check_exit(rig.opcts(Words{"run", name} + edited), 0);
  const Outcome run = rig.opcts(Words{"run", name + ":memory=host", "--fail-fast"} + edited);
  check_exit(run, 1);
  check_contains(run.out, "SIGSEGV");
  CHECK(reproduce(rig, name + ":memory=host", edited).exit_code > 128);
}

TEST_CASE("a reproducer is written for a case that crashes the compiler, and crashes it too") {
  const Rig rig("crash_in_compiler");
  const Outcome outcome = reproduce(rig, rig.struck);
  CHECK(outcome.exit_code > 128);
  check_contains(outcome.out, "last words of the driver");
  check_could_not_run(rig.opcts({"repro", "channel_shuffle", "--out", "filter"}), "is a filter");
}

}  // namespace opcts::testing
