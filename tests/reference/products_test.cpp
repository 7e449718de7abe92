#include <doctest/doctest.h>

#include <cmath>

#include "opcts/reference/ops/conv.hpp"
#include "opcts/reference/ops/matmul.hpp"
#include "opcts/reference/reference.hpp"
#include "support/checks.hpp"
#include "support/known_answers.hpp"

namespace opcts::testing {
namespace {

TEST_CASE("conv does not flip its kernel, and keeps height and width apart") {
  check_answer("conv:shape=1x1x2x3:kernel=1x2", {counting(6, 1), {1, 10}}, {{21, 32, 54, 65}});
  check_answer("conv:shape=1x1x2x3:kernel=2x1:stride=1x2", {counting(6, 1), {1, 10}}, {{41, 63}});
  check_answer("conv:shape=1x1x1x4:kernel=1x2:dilation=1x2:pad=0x1x0x0", {counting(4, 1), {1, 10}},
               {{20, 31, 42}});
  check_answer("conv:shape=1x1x1x1:kernel=1:pad=1x0x0x2", {{2}, {3}}, {{0, 0, 0, 6, 0, 0}});
}

TEST_CASE("conv sums over the channels of a group, and adds the bias") {
  check_answer("conv:shape=1x2x1x1:kernel=1:channels=3:bias=1", {{1, 10}, counting(6, 1), {100, 200, 300}},
               {{121, 243, 365}});
  check_answer("conv:shape=2x4x1x1:kernel=1:channels=2:groups=2", {counting(8, 1), {1, 10, 100, 1000}},
               {{21, 4300, 65, 8700}});
  check_answer("conv:shape=1x2x1x1:kernel=1:channels=4:groups=2", {{1, 10}, counting(4, 1)},
               {{1, 2, 30, 40}});
  check_answer("conv:shape=1x1x3x2:layout=nhwc:kernel=1x2", {counting(6, 1), {1, 10, 100, 1000}},
               {{4321, 6543}});
  check_answer("conv:shape=1x0x1x2:kernel=1:bias=1", {{}, {}, {7}}, {{7, 7}});
}

TEST_CASE("conv multiplies its pad, which is the zero point when quantized") {
  check_answer("conv:shape=1x1x1x1:kernel=1:pad=0x1x0x0", {{2}, {NAN}}, {{NAN, NAN}});
  check_answer(
      "conv:shape=1x1x1x2:dtype=qu8:zero=10:kernel=1x2:pad=0x1x0x0:weight_zero=3:out_scale=2:out_zero=100",
      {{13, 11}, {5, 4}}, {{102, 104}});
  check_answer("conv:shape=1x1x1x2:dtype=qs8:kernel=1:channels=2:weight_scale=1x0.25:bias=1",
               {{100, -100}, {3, 3}, {0, 4}}, {{127, -128, 76, -74}});
  check_answer("conv:shape=1x2x1x1:dtype=qu8:zero=255:kernel=1:raw=1", {{0, 1}, {255, 200}}, {{-115825}});
}

TEST_CASE("matmul transposes either operand") {
  check_answer("matmul:shape=2x3:weights=3x1", {counting(6, 1), {1, 10, 100}}, {{321, 654}});
  check_answer("matmul:shape=3x2:weights=3x1:transpose_input=1", {counting(6, 1), {1, 10, 100}},
               {{531, 642}});
  check_answer("matmul:shape=1x2:weights=3x2:transpose_weights=1", {{1, 10}, counting(6, 1)}, {{21, 43, 65}});
  check_answer("matmul:shape=1x0:weights=0x2", {{}, {}}, {{0, 0}});
}

TEST_CASE("matmul broadcasts batches, and drops the axis that a vector lacks") {
  check_answer("matmul:shape=2x1x1x1:weights=3x1x1", {{1, 10}, {1, 2, 3}}, {{1, 2, 3, 10, 20, 30}});
  check_answer("matmul:shape=2:weights=2x2x1", {{1, 10}, counting(4, 1)}, {{21, 43}});
  check_answer("matmul:shape=2:weights=2", {{1, 10}, {2, 3}}, {{32}});
  const auto shape = [](const char* name) { return Case::parse(name).signature().outputs[0].shape; };
  CHECK(shape("matmul:shape=2x1x4x5:weights=3x5x6") == Dims{2, 3, 4, 6});
  CHECK(shape("matmul:shape=5:weights=3x5x6") == Dims{3, 6});
  CHECK(shape("matmul:shape=3x4x5:weights=5") == Dims{3, 4});
}

TEST_CASE("quantized matmul has a scale for each column") {
  check_answer("matmul:shape=2x1:dtype=qs8:zero=-2:weights=1x2:weight_scale=1x0.25", {{8, 4}, {1, 1}},
               {{10, 2, 6, 2}});
  check_answer("matmul:shape=1x2:dtype=qs8:weights=2x1:weight_zero=1:raw=1", {{-128, 100}, {-128, 3}},
               {{16712}});
  check_answer("gemm:shape=1x1:dtype=qu8:weights=1x2:bias=2:out_scale=2", {{3}, {1, 2}, {2, 1000}},
               {{2, 255}});
}

TEST_CASE("gemm scales the product and a bias that broadcasts, and beta=0 does not read it") {
  const std::string outer = "gemm:shape=2x1:weights=1x2:alpha=-2:beta=0.5:bias=";
  check_answer(outer + "scalar", {{1, 2}, {1, 3}, {200}}, {{98, 94, 96, 88}});
  check_answer(outer + "2", {{1, 2}, {1, 3}, {200, 400}}, {{98, 194, 96, 188}});
  check_answer(outer + "2x1", {{1, 2}, {1, 3}, {200, 400}}, {{98, 94, 196, 188}});
  check_answer(outer + "2x2", {{1, 2}, {1, 3}, {2, 4, 6, 8}}, {{-1, -4, -1, -8}});
  check_answer("gemm:shape=1x1:weights=1x1:beta=0:bias=1", {{2}, {3}, {NAN}}, {{6}});
}

TEST_CASE("gemm's scales count in the magnitude, and as roundings") {
  const Case test = Case::parse("gemm:shape=1x2:weights=2x1:alpha=-2:beta=-3:bias=1");
  const std::vector<TensorInfo> infos = test.signature().inputs;
  const std::vector<Tensor> inputs{{infos[0], {1, -2}}, {infos[1], {3, 4}}, {infos[2], {5}}};
  const Expected expected = reference::expect(test, inputs)[0];
  CHECK(expected.exact[0] == -5);
  CHECK(expected.magnitude[0] == 37);
  CHECK(expected.further_roundings == 2);
}

TEST_CASE("the typed references check their tensors") {
  const Tensor pair({{1, 2}}, {1, 10});
  const Tensor image({{1, 2, 1, 1}}, {1, 10});
  const Tensor halves(TensorInfo{{1, 2}, DType::f16});
  CHECK(reference::matmul(pair, pair, nullptr, {.transpose_weights = true, .alpha = 2}).values() ==
        Values{202});
  CHECK(reference::conv(image, image, nullptr, {}).values() == Values{101});
  check_refused([&] { reference::matmul(pair, halves, nullptr, {}); }, "'weights' must be f32");
  check_refused([&] { reference::matmul(pair, pair, &halves, {.transpose_weights = true}); },
                "'bias' must be f32");
  check_refused([&] { reference::conv(image, pair, nullptr, {}); }, "of rank 4");
  check_refused([&] { reference::conv(image, image, &pair, {}); }, "'bias' must be f32 1");
}

TEST_CASE("conv, matmul and gemm name the rule that a case breaks") {
  check_illegal("conv:shape=2x2x2:kernel=1", "must have rank 4");
  check_illegal("conv:shape=1x1x0x2:kernel=1:pad=1", "at least 1");
  check_illegal("conv:shape=1x3x2x2:kernel=1:channels=2:groups=2", "multiples of groups");
  check_illegal("conv:shape=1x2x2x2:kernel=1:channels=3:groups=2", "multiples of groups");
  check_illegal("conv:shape=1x1x2x2:kernel=2:dilation=2", "kernel must fit");
  check_illegal("conv:shape=1x1x1x1:kernel=1:dtype=qs8:channels=3:weight_scale=1x2",
                "one for each output channel");
  check_illegal("conv:shape=1x3641x3x3:kernel=3:dtype=qs8", "at most 32768");
  check_illegal("conv:shape=1x1x1x1:kernel=1:dtype=qs8:out_scale=1e-30", "between 2^-64 and 2^64");
  check_illegal("conv:shape=1x1x1x1:kernel=1:raw=1", "raw=1 needs a quantized dtype");
  check_illegal("conv:shape=1x1x1x1:kernel=1:dtype=qs8:raw=1:bias=1", "takes no bias");
  check_illegal("matmul:shape=scalar:weights=1", "rank 1 or more");
  check_illegal("matmul:shape=2:weights=2:transpose_weights=1", "2 or more if transposed");
  check_illegal("matmul:shape=2x3:weights=2x3", "as many as the weights' rows");
  check_illegal("matmul:shape=2x1x1:weights=3x1x1", "must be equal, or one of them 1");
  check_illegal("matmul:shape=1x1:weights=1x1:dtype=qu8:raw=1:scale=2", "takes no bias, scale");
  check_illegal("gemm:shape=1x2x3:weights=3x4", "must have rank 2");
  check_illegal("gemm:shape=2x3:weights=3x4:bias=2", "must broadcast");
  check_illegal("gemm:shape=2x3:weights=3x4:dtype=qs8:alpha=2", "must be 1 for a quantized");
}

}  // namespace
}  // namespace opcts::testing
