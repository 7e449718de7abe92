#include <cmath>

#include "opcts/fixtures/fixture.hpp"
#include "opcts/reference/ops/pool.hpp"
#include "opcts/reference/ops/resize.hpp"
#include "opcts/validation/compare.hpp"
#include "support/checks.hpp"
#include "support/known_answers.hpp"

namespace opcts::testing {
namespace {

// Whether the suite takes `output` from a device that was given `input`.
bool accepts(const std::string& name, const Values& input, const Values& output) {
  const Case test = Case::parse(name);
  const Signature signature = test.signature();
  const fixtures::Vectors vectors = fixtures::make_vectors(test, {Tensor(signature.inputs[0], input)}, {});
  const Tensor got(signature.outputs[0], output);
  return !validation::compare("output", got, vectors.expected[0], vectors.tolerances[0],
                              Box::whole(got.shape()))
              .failure;
}

TEST_CASE("avg_pool divides by the taps inside the input, or inside its pads") {
  const Values row{3, 6, 9, 12};
  check_answer("avg_pool:shape=1x1x4:kernel=3:pad=1", {row}, {{4.5, 6, 9, 10.5}});
  check_answer("avg_pool:shape=1x1x4:kernel=3:pad=1:count_pad=1", {row}, {{3, 6, 9, 7}});
  check_answer("avg_pool:shape=1x1x4:kernel=2:dilation=2:pad=1x0", {row}, {{6, 6, 9}});
  // The last window overhangs the pad, and that tap never counts.
  check_answer("avg_pool:shape=1x1x4:kernel=3:stride=2:ceil=1:count_pad=1", {row}, {{6, 10.5}});
  check_answer("avg_pool:shape=1x1x1:kernel=1:pad=1x0:count_pad=1", {{5}}, {{0, 5}});
  check_answer("avg_pool:shape=1x2x2x2:layout=nhwc:kernel=2x1", {counting(8)}, {{2, 3, 4, 5}});
  check_answer("avg_pool:shape=1x1x2x2x3:kernel=2x2x1:stride=1x1x2", {counting(12)}, {{4.5, 6.5}});
  check_illegal("avg_pool:shape=4x4:kernel=1", "rank 3 or more");
  check_illegal("avg_pool:shape=1x1x4x4:kernel=1x1x1", "must fit the input's rank");
  check_illegal("avg_pool:shape=1x1x4:kernel=5", "kernel must fit");
  check_illegal("avg_pool:shape=1x1x1:kernel=1:pad=1x0", "must hold an input element");
}

TEST_CASE("global pooling reduces each channel in either layout") {
  check_answer("global_avg_pool:shape=1x2x2x2", {counting(8)}, {{1.5, 5.5}});
  check_answer("global_max_pool:shape=2x1x2x2:layout=nhwc:dtype=s8", {{-4, -1, -2, -3, 1, 7, 5, 6}},
               {{-2, -1, 5, 7}});
  check_answer("global_max_pool:shape=1x2x2", {{1, NAN, -INFINITY, -INFINITY}}, {{NAN, -INFINITY}});
  check_illegal("global_avg_pool:shape=1x1x0x2", "must be at least 1");
  const Tensor input({{1, 1, 2}}, {1, 4});
  CHECK(reference::global_avg_pool(input).values() == Values{2.5});
  CHECK(reference::global_max_pool(input).values() == Values{4});
}

TEST_CASE("a global maximum may be either zero, but only one that the channel holds") {
  CHECK(accepts("global_max_pool:shape=1x1x3", {-0.0, 0.0, -1}, {0.0}));
  CHECK(accepts("global_max_pool:shape=1x1x3", {-0.0, 0.0, -1}, {-0.0}));
  CHECK_FALSE(accepts("global_max_pool:shape=1x1x3", {-0.0, -0.0, -1}, {0.0}));
}

TEST_CASE("nearest rounds a tie as its mode says") {
  const std::string doubled = "resize:shape=3:factor=2:coordinates=asymmetric:rounding=";
  check_answer(doubled + "prefer_floor", {{1, 2, 3}}, {{1, 1, 2, 2, 3, 3}});
  check_answer(doubled + "prefer_ceil", {{1, 2, 3}}, {{1, 2, 2, 3, 3, 3}});
  check_answer("resize:shape=2:size=4:rounding=floor", {{1, 2}}, {{1, 1, 1, 2}});
  check_answer("resize:shape=2:size=4:rounding=ceil", {{1, 2}}, {{1, 2, 2, 2}});
}

TEST_CASE("a tie may go either way only where f32 cannot compute it exactly") {
  // Position 1 samples 1.5, by a ratio of 4/3.
  CHECK(accepts("resize:shape=4:size=3", counting(4), {0, 1, 3}));
  CHECK(accepts("resize:shape=4:size=3", counting(4), {0, 2, 3}));
  CHECK_FALSE(accepts("resize:shape=4:size=3", counting(4), {1, 1, 3}));
  CHECK_FALSE(accepts("resize:shape=4:size=2", counting(4), {1, 2}));
  // The last position lies on the crop's border.
  const std::string crop = "resize:shape=4:size=2:coordinates=crop:extrapolation=9";
  for (const std::string mode : {":mode=nearest", ":mode=linear"}) {
    CHECK(accepts(crop + mode, counting(4), {0, 3}));
    CHECK(accepts(crop + mode, counting(4), {0, 9}));
    CHECK_FALSE(accepts(crop + mode, counting(4), {9, 3}));
  }
}

// On a ramp, linear interpolation gives the coordinate itself, clamped to the input.
TEST_CASE("each coordinate mode samples where ONNX says") {
  const auto check = [](const std::string& keys, const Values& positions) {
    INFO(keys);
    CHECK(accepts("resize:shape=5:mode=linear:" + keys, counting(5), positions));
  };
  check("size=2", {0.75, 3.25});
  check("factor=0.5", {0.5, 2.5});
  check("factor=0.5:coordinates=half_pixel_symmetric", {1, 3});
  check("size=1", {2});
  check("size=1:coordinates=pytorch_half_pixel", {0});
  check("size=2:coordinates=tf_half_pixel", {1.25, 3.75});
  check("size=2:coordinates=asymmetric", {0, 2.5});
  check("factor=0.5:coordinates=align_corners", {0, 4});
  check("factor=0.5:coordinates=align_corners_fractional", {0, 4 / 1.5});
  check("size=3:coordinates=crop:roi=0.25x1.25:extrapolation=-1", {1, 3, -1});
  CHECK_FALSE(accepts("resize:shape=5:mode=linear:size=2", counting(5), {0.75, 3.25005}));
}

TEST_CASE("a position whose taps are all excluded may hold anything") {
  const std::string name =
      "resize:shape=3:size=2:factor=0.5:mode=linear:coordinates=align_corners_fractional:exclude_outside=1";
  CHECK(accepts(name, {1, 2, 3}, {1, NAN}));
  CHECK_FALSE(accepts(name, {1, 2, 3}, {NAN, 0}));
}

TEST_CASE("an impulse shows the cubic and antialiased weights") {
  const std::string halves = "resize:shape=4:factor=2:coordinates=asymmetric:mode=cubic";
  check_answer(halves, {{0, 32, 0, 0}}, {{0, 19, 32, 19, 0, -3, 0, 0}});
  check_answer(halves + ":cubic_a=-0.5", {{16, 0, 0, 0}}, {{16, 8, 0, -1, 0, 0, 0, 0}});
  check_answer(halves + ":cubic_a=-0.5:exclude_outside=1", {{17, 0, 0, 0}},
               {{17, 9, 0, -1.0625, 0, 0, 0, 0}});
  check_answer("resize:shape=6:size=3:mode=linear:antialias=1", {{0, 0, 8, 0, 0, 0}}, {{1, 3, 0}});
  CHECK(reference::resize(Tensor({{2, 2}}, {0, 4, 8, 12}), {.size = {1, 1}, .mode = Resize::Mode::linear})
            .values() == Values{6});
}

TEST_CASE("resize names the rule that a case breaks") {
  check_illegal("resize:shape=4", "size or factor must be given");
  check_illegal("resize:shape=4:size=9:factor=2", "agree to within 1");
  check_illegal("resize:shape=4x4:factor=1x1x2", "must fit the input's rank");
  check_illegal("resize:shape=0:size=2", "1 to 2^20 elements");
  check_illegal("resize:shape=4:factor=-1", "1 to 2^20 elements");
  check_illegal("resize:shape=1048576:factor=2", "1 to 2^20 elements");
  check_illegal("resize:shape=1000:size=2:factor=0.0010000001:coordinates=align_corners_fractional",
                "1 to 2^20 elements");
  check_illegal("resize:shape=4:dtype=u8:factor=2:mode=linear", "need a float dtype");
  check_illegal("resize:shape=1x1x1x1:factor=2:mode=cubic", "at most 3 axes");
  check_illegal("resize:shape=4:factor=2:antialias=1", "must apply to the mode");
}

}  // namespace
}  // namespace opcts::testing
