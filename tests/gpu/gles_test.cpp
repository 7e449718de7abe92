#include "harness.hpp"
#include "support/program.hpp"

#ifdef OPCTS_GLES
namespace opcts::testing {
namespace {

TEST_CASE("GLES declares no more than GLSL ES promises") {
  const Accuracy accuracy = open_first("gles")->target().accuracy;
  CHECK_FALSE(accuracy.rounds_to_nearest);
  CHECK_FALSE(accuracy.keeps_subnormals);
  CHECK_FALSE(accuracy.has_infinities_and_nans);
}

TEST_CASE("GLES moves every 16-bit pattern unchanged") {
  const auto backend = open_first("gles");
  std::vector<Bits> patterns(0x10000);
  for (Bits bits = 0; bits < patterns.size(); ++bits) patterns[bits] = bits;
  for (const std::string variant : {"generic", "packed", "reduced"}) {
    Trial trial(*backend, "im2col:shape=1x65536x1x1:kernel=1:dtype=f16:variant=" + variant);
    CHECK(trial.set_bits(0, patterns).run().output_bits() == patterns);
  }
}

TEST_CASE("packed im2col handles rows of odd length") {
  const auto backend = open_first("gles");
  const std::string name = "im2col:shape=2x1x1x4:dtype=f16:variant=packed:";
  CHECK(computed(*backend, name + "kernel=1x3", {counting(8)}) == Values{0, 1, 2, 1, 2, 3, 4, 5, 6, 5, 6, 7});
  CHECK(computed(*backend, name + "kernel=1x2:stride=2:bias=1", {counting(8)}) ==
        Values{0, 1, 1, 2, 3, 1, 4, 5, 1, 6, 7, 1});
}

TEST_CASE("a long loop on GLES gives the whole sum, or a skip that names the driver's limit") {
  const auto backend = open_first("gles");
  const auto sum_of_ones = [&](Index terms) {
    return computed(*backend, fmt::format("deconv:shape=1x{}x1x1:kernel=1", terms),
                    {Values(terms, 1), Values(terms, 1)});
  };
  CHECK(sum_of_ones(70001) == Values{70001});
  try {
    const Values sum = sum_of_ones(300001);
    CHECK(sum == Values{300001});
  } catch (const Unsupported& lack) {
    check_contains(lack.what(), "loop turns in a shader");
  }
}

TEST_CASE("a GLES reproducer needs only EGL and GLES, and tells a match from a mismatch") {
  Workspace here;
  const auto reproduce = [&](const std::string& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"repro", "--device", "gles", "--out", folder});
    check_exit(here.opcts(arguments), 0);
    return here.execute(
        {"sh", "-c", "cd " + folder + " && cc -Wall -Werror repro.c -o repro -lEGL -lGLESv2 && ./repro"});
  };
  check_exit(reproduce("sums", {"deconv:shape=1x2x3x4:kernel=2:dtype=qu8:bias=1:split=2:memory=subbuffer"}),
             0);
  const std::string shuffle = "channel_shuffle:shape=1x6x3x3:groups=2:dtype=f16:memory=mapped";
  check_exit(reproduce("right", {shuffle}), 0);
  here.write("k/channel_shuffle.kernel", "KERNEL { dst_store(dst_of(at), src_load(src_of(at))); }");
  const Outcome wrong = reproduce("wrong", {shuffle, "--kernel-dir", "k"});
  check_exit(wrong, 1);
  check_contains(wrong.out, "MISMATCH");
}

}  // namespace
}  // namespace opcts::testing
#endif
