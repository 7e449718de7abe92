#include <cmath>
#include <limits>

#include "harness.hpp"
#include "opcts/core/number.hpp"

namespace opcts::testing {
namespace {

using gpu::GpuBackend;

constexpr double infinity = std::numeric_limits<double>::infinity();

TEST_CASE("channel_shuffle interleaves the groups at every element width") {
  on_each_api([](GpuBackend& backend) {
    for (const std::string dtype : {"u8", "f16", "f32", "s64"}) {
      CAPTURE(dtype);
      for (const std::string& variant : gpu::catalog(backend.device().api).variants("channel_shuffle")) {
        if (variant != "portable" && variant != "block") continue;
        const std::string name =
            fmt::format("channel_shuffle:shape=1x6x1x1:groups=2:dtype={}:variant={}", dtype, variant);
        CHECK(computed(backend, name, {counting(6)}) == Values{0, 3, 1, 4, 2, 5});
      }
    }
    CHECK(computed(backend, "channel_shuffle:shape=1x1x2x6:groups=3:layout=nhwc", {counting(12)}) ==
          Values{0, 2, 4, 1, 3, 5, 6, 8, 10, 7, 9, 11});
  });
}

TEST_CASE("depth_to_space and space_to_depth order the channels by mode") {
  on_each_api([](GpuBackend& backend) {
    const Values dcr{0, 2, 4, 6, 1, 3, 5, 7};
    CHECK(computed(backend, "depth_to_space:shape=1x8x1x1:block=2", {counting(8)}) == dcr);
    CHECK(computed(backend, "space_to_depth:shape=1x2x2x2:block=2", {dcr}) == counting(8));
    const Values crd{0, 2, 1, 3, 4, 6, 5, 7};
    CHECK(computed(backend, "depth_to_space:shape=1x4x1x2:block=2:mode=crd", {counting(8)}) == crd);
    CHECK(computed(backend, "space_to_depth:shape=1x1x2x4:block=2:mode=crd", {crd}) == counting(8));
  });
}

TEST_CASE("im2col orders a row by layout, pads with the zero point and appends the bias") {
  on_each_api([](GpuBackend& backend) {
    CHECK(computed(backend, "im2col:shape=1x2x1x3:kernel=1x2:bias=1", {counting(6)}) ==
          Values{0, 1, 3, 4, 1, 1, 2, 4, 5, 1});
    CHECK(computed(backend, "im2col:shape=1x1x3x2:kernel=1x2:layout=nhwc", {counting(6)}) ==
          Values{0, 1, 2, 3, 2, 3, 4, 5});
    CHECK(computed(backend, "im2col:shape=1x1x1x2:kernel=1x2:pad=0x1x0x0:dtype=qu8:zero=9", {{4, 5}}) ==
          Values{9, 4, 4, 5});
    for (const std::string variant : {"generic", "reduced"}) {
      CHECK(computed(backend, "im2col:shape=2x2x1x2:kernel=1x2:bias=1:dtype=f16:variant=" + variant,
                     {counting(8)}) == Values{0, 1, 2, 3, 1, 4, 5, 6, 7, 1});
      CHECK(computed(backend, "im2col:shape=2x0x1x2:kernel=1x2:bias=1:dtype=f16:variant=" + variant, {{}}) ==
            Values{1, 1});
    }
  });
}

TEST_CASE("col2im sums overlaps, and rounds narrow floats to nearest even") {
  on_each_api([](GpuBackend& backend) {
    const std::string name = "col2im:shape=1x2x2:size=1x3:kernel=1x2:dtype=";
    CHECK(computed(backend, name + "f32", {{1, 2, 4, 8}}) == Values{1, 6, 8});
    CHECK(computed(backend, name + "f16", {{0x1p-24, 2048, 1, 0x1p-15}}) == Values{0x1p-24, 2048, 0x1p-15});
    CHECK(computed(backend, name + "f16", {{-65504, 2048, 3, 0}}) == Values{-65504, 2052, 0});
    CHECK(computed(backend, name + "f16", {{1, 65504, 16, 1}}) == Values{1, infinity, 1});
    CHECK(computed(backend, name + "bf16", {{1, 256, 1, 1}}) == Values{1, 256, 1});
    CHECK(computed(backend, name + "bf16", {{1, 256, 3, 1}}) == Values{1, 260, 1});
  });
}

TEST_CASE("every finite half survives a load and a store") {
  on_each_api([](GpuBackend& backend) {
    Values halves;
    for (Bits bits = 0; bits < 0x10000; ++bits) {
      if (std::isfinite(decode(DType::f16, bits))) halves.push_back(decode(DType::f16, bits));
    }
    CHECK(computed(backend, fmt::format("col2im:shape=1x1x{}:size=1:kernel=1:dtype=f16", halves.size()),
                   {halves}) == halves);
  });
}

TEST_CASE("max_pool dilates behind a pad") {
  on_each_api([](GpuBackend& backend) {
    Trial trial(backend, "max_pool:shape=1x1x1x5:kernel=1x2:dilation=1x2:pad=0x1x0x1");
    trial.set(0, {2, 8, 1, 7, 3}).run();
    CHECK(trial.output().values() == Values{8, 2, 8, 3, 7});
    CHECK(trial.output(1).values() == Values{1, 0, 1, 4, 3});
  });
}

TEST_CASE("max_pool takes the first NaN and the first zero, bit for bit, and orders every dtype") {
  on_each_api([](GpuBackend& backend) {
    Trial halves(backend, "max_pool:shape=1x1x4x3:kernel=1x3:dtype=f16");
    halves.set_bits(
        0, {0x7c00, 0xfc01, 0x7fff, 0xbc00, 0x8000, 0, 0xfc00, 0xfc00, 0xfc00, 0xc000, 0x8001, 0x8002});
    CHECK(halves.run().output_bits() == std::vector<Bits>{0xfc01, 0x8000, 0xfc00, 0x8001});
    CHECK(halves.output(1).values() == Values{1, 4, 6, 10});
    const std::string row = "max_pool:shape=1x1x1x3:kernel=1x3:dtype=";
    CHECK(computed(backend, row + "s8", {{-128, 3, -1}}) == Values{3});
    CHECK(computed(backend, row + "u8", {{127, 200, 3}}) == Values{200});
    CHECK(computed(backend, row + "s64", {{-1, 0x1p32, 0x1p32 - 1}}) == Values{0x1p32});
    CHECK(computed(backend, row + "s64", {{1, 0x1p31, 2}}) == Values{0x1p31});
  });
}

TEST_CASE("max_unpool scatters valid inputs, and never through an index out of range") {
  on_each_api([](GpuBackend& backend) {
    for (const std::string dtype : {"u8", "s64"}) {
      const std::string name = "max_unpool:shape=1x1x1x3:kernel=1x2:stride=1x2:dtype=" + dtype;
      CHECK(computed(backend, name, {{7, 8, 9}, {1, 5, 2}}) == Values{0, 7, 9, 0, 0, 8});
      CHECK(computed(backend, name, {{7, 8, 9}, {6, 3, 4294967295}}) == Values{0, 0, 0, 8, 0, 0});
      CHECK(computed(backend, name + ":valid=0x0x0x0x0x0x0x1", {{7, 8, 9}, {1, 2, 0}}) ==
            Values{0, 7, 8, 0, 0, 0});
    }
    CHECK(computed(backend, "max_unpool:shape=2x1x1x1:kernel=1x2:index=tensor:dtype=qu8:zero=5",
                   {{7, 8}, {3, 0}}) == Values{8, 5, 5, 7});
  });
}

TEST_CASE("max_unpool keeps one whole value where every index is the same") {
  on_each_api([](GpuBackend& backend) {
    constexpr Index count = 4096;
    for (const std::string dtype : {"u8", "s64"}) {
      // No mix of two of these, by bit or by word, is a third.
      std::vector<Bits> patterns(count);
      for (Index i = 0; i < count; ++i) patterns[i] = (dtype == "u8" ? 1 : 0x100000001) << i % 7;
      Trial trial(backend, "max_unpool:shape=1x1x1x4096:kernel=1:size=1:dtype=" + dtype);
      trial.set_bits(0, patterns).set(1, Values(count, 0)).run();
      CHECK(std::ranges::count(patterns, trial.output_bits()[0]) > 0);
    }
  });
}

TEST_CASE("deconv_upsample inserts zeros") {
  on_each_api([](GpuBackend& backend) {
    CHECK(computed(backend, "deconv_upsample:shape=1x1x1x2:stride=2:inner_border=1:pad=0x1x0x0", {{3, 4}}) ==
          Values{0, 0, 0, 0, 0, 0, 3, 0, 4, 0});
  });
}

TEST_CASE("deconv adds overlapping taps to the bias") {
  on_each_api([](GpuBackend& backend) {
    for (const std::string variant : {"portable", "upsample"}) {
      CAPTURE(variant);
      const std::string row = "deconv:variant=" + variant + ":shape=1x1x1x2:kernel=1x3:stride=1x2";
      CHECK(computed(backend, row, {{1, 10}, {1, 2, 3}}) == Values{1, 2, 13, 20, 30});
      CHECK(computed(backend, row + ":pad=0x3x0x0:output_pad=0x1:bias=1", {{1, 10}, {1, 2, 3}, {100}}) ==
            Values{120, 130, 100});
      CHECK(computed(backend, "deconv:shape=1x2x1x1:kernel=1:groups=2:channels=4:variant=" + variant,
                     {{1, 10}, {1, 2, 3, 4}}) == Values{1, 2, 30, 40});
    }
  });
}

TEST_CASE("quantized deconv rounds half to even, saturates, and adds any bias without overflow") {
  on_each_api([](GpuBackend& backend) {
    CHECK(computed(backend,
                   "deconv:shape=1x1x1x4:kernel=1:channels=2:dtype=qu8:zero=1:weight_zero=2:weight_scale=0."
                   "5x64:out_zero=10:variant=portable",
                   {{2, 4, 6, 0}, {3, 3}}) == Values{10, 12, 12, 10, 74, 202, 255, 0});
    CHECK(computed(
              backend,
              "deconv:shape=1x1x1x1:kernel=1:channels=2:dtype=qs8:bias=1:out_scale=33554432:variant=portable",
              {{100}, {100, -100}, {2147483647, -2147483648.0}}) == Values{64, -64});
  });
}

TEST_CASE("a part of the window writes only that part") {
  on_each_api([](GpuBackend& backend) {
    Trial unpool(backend, "max_unpool:shape=1x1x1x3:kernel=1x2:stride=1x2:dtype=u8:variant=portable");
    unpool.set(0, {7, 8, 9}).set(1, {0, 2, 5}).run({{0, 0, 0, 1}, {1, 1, 1, 4}});
    CHECK(unpool.output().values() == Values{0x55, 0, 8, 0, 0x55, 0x55});
    check_refused([&] { unpool.run({{0, 0, 0, 0}, {1, 1, 1, 7}}); }, "is not inside the window");
  });
}

TEST_CASE("an empty tensor launches nothing") {
  on_each_api([](GpuBackend& backend) {
    CHECK(computed(backend, "channel_shuffle:shape=0x6x2x2:groups=2", {{}}).empty());
    CHECK(backend.programs_built() == 0);
    CHECK(computed(backend, "deconv:shape=1x0x1x2:kernel=1:bias=1", {{}, {}, {5}}) == Values{5, 5});
  });
}

}  // namespace
}  // namespace opcts::testing
