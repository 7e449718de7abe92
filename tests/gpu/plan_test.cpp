#include "opcts/gpu/plan.hpp"

#include "harness.hpp"
#include "opcts/gpu/limits.hpp"
#include "opcts/gpu/source.hpp"

namespace opcts::testing {
namespace {

using gpu::Api;

gpu::Plan plan_of(const std::string& name, const gpu::Target& target = gpu::any_target(Api::opencl)) {
  const Case test = Case::parse(name);
  return {test, operands_of(test, test.signature()), target};
}

gpu::Launches launches_of(const std::string& name, const gpu::Target& target = gpu::any_target(Api::opencl)) {
  const gpu::Plan plan = plan_of(name, target);
  return plan.launches(plan.configuration().window.whole());
}

// The catalog and configure must give the same answer.
void check_objection(const std::string& name, Api api, const std::string& cause) {
  CAPTURE(name);
  const Case test = Case::parse(name);
  const Signature signature = test.signature();
  check_contains(
      gpu::catalog(to_string(api)).objection(test, signature, operands_of(test, signature)).value_or(""),
      cause);
  check_refused([&] { plan_of(name, gpu::any_target(api)); }, cause);
}

const std::string shuffle = "channel_shuffle:shape=1x6x5x7:groups=2";
const std::string odd_rows = "im2col:shape=1x1x4x4:kernel=3:dtype=f16";

TEST_CASE("a variant gets the memory padding that it asks for") {
  const Configuration block = plan_of(shuffle + ":variant=block").configuration();
  CHECK(block.inputs[0].claimed_padding == Border{0, 0, 3, 1});
  CHECK(block.outputs[0].placement.strides == Dims{384, 64, 8, 1});
  CHECK(block.window.step == Dims{1, 1, 4, 4});
  const Configuration packed = plan_of(odd_rows, gpu::any_target(Api::gles)).configuration();
  CHECK(packed.variant == "packed");
  CHECK(packed.outputs[0].placement.strides == Dims{40, 10, 1});
}

TEST_CASE("with insufficient padding another variant takes over, unless this one was named") {
  check_objection(shuffle + ":variant=block:padding=0", Api::opencl, "insufficient padding");
  check_objection(odd_rows + ":variant=packed:padding=0", Api::gles, "insufficient padding");
  CHECK(plan_of(shuffle + ":padding=0").configuration().variant != "block");
  CHECK(plan_of(odd_rows + ":padding=0", gpu::any_target(Api::gles)).configuration().variant == "generic");
}

TEST_CASE("a variant objects to a case that it cannot run") {
  check_objection("channel_shuffle:shape=1x4x4x6:layout=nhwc:variant=block", Api::opencl,
                  "needs layout=nchw");
  check_objection("channel_shuffle:shape=1x6x4x4:view=strided:variant=block", Api::opencl,
                  "needs contiguous rows");
  check_objection("im2col:shape=1x1x4x4:kernel=3:variant=reduced", Api::opencl, "covers the whole input");
  check_objection("im2col:shape=1x1x4x4:kernel=2:variant=packed", Api::gles, "needs dtype=f16");
  check_objection("im2col:shape=1x1x4x4:kernel=2:dtype=f16:view=shifted:variant=packed", Api::gles,
                  "32-bit word");
  check_objection("deconv:shape=1x1x2x2:kernel=2:fill=nonfinite:variant=upsample", Api::opencl,
                  "finite weights");
  check_objection(shuffle + ":variant=block", Api::gles,
                  "unknown variant 'block': on gles, channel_shuffle has portable");
}

TEST_CASE("a driver key is refused where it means nothing") {
  for (const char* key : {":grid=y", ":local=8", ":work_offset=3", ":build=constants"}) {
    check_objection(shuffle + ":variant=block" + key, Api::opencl, "not a portable kernel");
    CHECK(plan_of(shuffle + key).configuration().variant == "portable");
  }
  check_objection(shuffle + ":dtype=f16:build=half", Api::opencl, "no f16 arithmetic");
  check_objection("deconv:shape=1x1x2x2:kernel=2:build=half", Api::opencl, "no f16 arithmetic");
  for (const char* key : {":memory=host", ":work_offset=3", ":build=half"}) {
    check_objection(shuffle + key, Api::gles, "GLES has no");
  }
}

TEST_CASE("each driver key changes the launch or the program") {
  const std::string name = shuffle + ":variant=portable";
  CHECK(launches_of(name)[0].groups == gpu::Grid{4, 1, 1});
  CHECK(launches_of(name + ":grid=y")[0].groups == gpu::Grid{1, 4, 1});
  CHECK(launches_of(name + ":grid=z:local=7")[0].global() == gpu::Grid{7, 1, 30});
  CHECK(launches_of(name + ":work_offset=5")[0].work_offset == 5);
  const auto source = [](const std::string& of, Api api) {
    return gpu::program_source(launches_of(of, gpu::any_target(api))[0], api, gpu::KernelLibrary());
  };
  check_contains(source(name + ":build=unoptimized", Api::opencl).options, "-cl-opt-disable");
  check_contains(source(name + ":build=unoptimized", Api::gles).text, "#pragma optimize(off)");
  check_contains(source(name + ":build=constants", Api::opencl).text, "src_shape[4] = {1, 6, 5, 7}");
  check_contains(source("col2im:shape=1x1x1:size=1:kernel=1:dtype=f16:build=half", Api::opencl).options,
                 "-DNATIVE_HALF");
}

TEST_CASE("what a device lacks is a skip, and build=half declares the device's half arithmetic") {
  const std::string halves = "col2im:shape=1x1x1:size=1:kernel=1:dtype=f16:build=half";
  const gpu::Target bare;
  CHECK_THROWS_WITH_AS(plan_of(halves, bare), "the device lacks fp16, which build=half needs", Unsupported);
  CHECK_THROWS_WITH_AS(plan_of("channel_shuffle:shape=1x2x32768x32768:dtype=u8", bare),
                       "the device lacks int64, which a tensor of this size needs", Unsupported);
  const gpu::Target with_half{.capabilities = {"fp16"}, .half_accuracy = {.sums = Accuracy::Sums::narrow}};
  CHECK(plan_of(halves, with_half).configuration().accuracy.sums == Accuracy::Sums::narrow);
  const gpu::Target small{.max_local = 16};
  CHECK(launches_of(shuffle + ":variant=portable", small)[0].local[0] == 16);
  CHECK_THROWS_WITH_AS(gpu::require_grid_fits(launches_of(shuffle + ":local=32", small)[0], small),
                       "the launch needs 32 work-items in a group, and the device allows 16", Unsupported);
}

TEST_CASE("a launch past the limit on groups is split") {
  const gpu::Target few{.max_groups = {100, 3, 100}};
  const gpu::Launches pieces = launches_of(shuffle + ":grid=y:local=32", few);
  REQUIRE(pieces.size() == 3);
  CHECK(pieces[1].groups == gpu::Grid{1, 3, 1});
  CHECK(pieces[2].groups == gpu::Grid{1, 1, 1});
}

TEST_CASE("auto takes few_rows for a few rows, unless it would leave the device or its work-items idle") {
  const gpu::Target large{.is_gpu = true, .compute_units = 128, .capabilities = {"mma"}};
  const auto variant = [&](const std::string& shape, const std::string& weights) {
    return plan_of("matmul:shape=" + shape + ":weights=" + weights, large).configuration().variant;
  };
  CHECK(variant("1x4096", "4096x4096") == "few_rows");
  CHECK(variant("16x256", "256x1000") == "few_rows");
  CHECK(variant("1x1000000", "1000000x1") == "few_rows");
  CHECK(variant("8x4096:dtype=f16", "4096x4096") == "few_rows");
  CHECK(variant("9x4096:dtype=f16", "4096x4096") == "mma_64x64");
  CHECK(variant("17x4096", "4096x4096") == "tiled_64x64");
  CHECK(variant("1x65536", "65536x64") == "tiled_64x64");
  CHECK(variant("4096x16x64", "4096x64x16") == "tiled_64x64");
}

TEST_CASE("long sums are split only while tiles leave the device idle, and alike in every part") {
  const gpu::Target large{.is_gpu = true, .compute_units = 128};
  const auto product = [&](const std::string& rows_by_depth, const std::string& depth) {
    return plan_of("matmul:variant=tiled_64x64:shape=" + rows_by_depth + ":weights=" + depth + "x512", large);
  };
  const gpu::Plan few_tiles = product("128x4096", "4096");
  const gpu::Launches whole = few_tiles.launches(few_tiles.configuration().window.whole());
  REQUIRE(whole.size() == 2);
  const Index shares = whole[0].groups[1];
  CHECK(whole[0].groups[0] * shares >= large.compute_units);
  CHECK(few_tiles.configuration().scratch.at(0).info.elements() == shares * 128 * 512);
  CHECK(few_tiles.launches(Box::whole({1, 64}))[0].groups == gpu::Grid{1, shares, 1});

  CHECK(product("8192x4096", "4096").configuration().scratch.empty());
  CHECK(product("128x64", "64").configuration().scratch.empty());
}

TEST_CASE("indices are 64 bits wide only for a tensor that needs them") {
  CHECK_FALSE(launches_of("channel_shuffle:shape=1x1x32768x32768:dtype=u8")[0].wide_indices);
  CHECK(launches_of("channel_shuffle:shape=1x2x32768x32768:dtype=u8")[0].wide_indices);
}

TEST_CASE("shapes, layouts and dtypes of one width share a program") {
  const auto key = [](const std::string& name) { return gpu::program_key(Case::parse(name), "opencl"); };
  const std::string pool = "max_pool:variant=portable:shape=";
  CHECK(key(pool + "1x2x4x4:kernel=2:dtype=f16") ==
        key(pool + "3x9x7x5:kernel=3:dtype=qs16:layout=nhwc:view=box"));
  CHECK(key(pool + "1x2x4x4:kernel=2:dtype=f16") != key(pool + "1x2x4x4:kernel=2"));
  CHECK(key(pool + "1x2x4x4:kernel=2:build=constants") != key(pool + "1x2x4x6:kernel=2:build=constants"));
  CHECK(key(shuffle + ":variant=none").empty());
}

TEST_CASE("every operator has a portable variant on both APIs") {
  for (const std::string& op : contracts().names()) {
    CAPTURE(op);
    REQUIRE_FALSE(gpu::variants_of(op).empty());
    CHECK(gpu::variants_of(op)[0]->serves == gpu::Serves::both);
  }
}

}  // namespace
}  // namespace opcts::testing
