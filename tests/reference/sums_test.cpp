#include <doctest/doctest.h>

#include <cmath>

#include "opcts/reference/reference.hpp"
#include "support/known_answers.hpp"

namespace opcts::testing {
namespace {

TEST_CASE("col2im sums what overlaps and drops the pad") {
  check_answer("col2im:shape=1x2x2:size=1x3:kernel=1x2", {{1, 2, 4, 8}}, {{1, 6, 8}});
  check_answer("col2im:shape=1x2x2:size=1x2:kernel=1x2:pad=0x1x0x0", {{1, 2, 4, 8}}, {{6, 8}});
  check_answer("col2im:shape=1x1x4:size=1x3:kernel=1x2:dilation=1x2", {{1, 2, 4, 8}}, {{1, 0, 2, 4, 0, 8}});
  check_answer("col2im:shape=1x1x4:layout=nhwc:size=1x3:kernel=1x2:dilation=1x2", {{1, 2, 4, 8}},
               {{1, 2, 0, 0, 4, 8}});
}

TEST_CASE("deconv takes an input smaller than its kernel") {
  check_answer("deconv:shape=1x1x2x2:kernel=3", {{1, 2, 3, 4}, Values(9, 1)},
               {{1, 3, 3, 2, 4, 10, 10, 6, 4, 10, 10, 6, 3, 7, 7, 4}});
}

TEST_CASE("in deconv only the top and left pads shift the values") {
  check_answer("deconv:shape=1x1x1x2:kernel=4:stride=2:pad=1x1x2x2", {{1, 100}, counting(16)},
               {{5, 406, 507}});
}

TEST_CASE("deconv keeps height and width apart in its stride, dilation and output_pad") {
  check_answer("deconv:shape=1x1x2x1:kernel=1:stride=2x3:output_pad=0x2", {{1, 2}, {3}},
               {{3, 0, 0, 0, 0, 0, 6, 0, 0}});
  check_answer("deconv:shape=1x1x1x2:kernel=1x2:dilation=1x3", {{1, 2}, {10, 100}}, {{10, 20, 0, 100, 200}});
}

TEST_CASE("deconv sums over the input channels of a group, and adds the bias") {
  check_answer("deconv:shape=1x2x1x1:kernel=1:channels=3:bias=1",
               {{1, 10}, {1, 2, 3, 4, 5, 6}, {100, 200, 300}}, {{141, 252, 363}});
  check_answer("deconv:shape=2x4x1x1:kernel=1:channels=2:groups=2", {counting(8, 1), {1, 10, 100, 1000}},
               {{21, 4300, 65, 8700}});
  check_answer("deconv:shape=1x1x2x2:layout=nhwc:kernel=1x2:channels=2",
               {{1, 0, 0, 1}, {1, 2, 3, 4, 10, 20, 30, 40}}, {{1, 2, 13, 24, 30, 40}});
  check_answer("deconv:shape=1x0x1x2:kernel=1:bias=1", {{}, {}, {7}}, {{7, 7}});
}

TEST_CASE("quantized deconv rounds half to even, adds the zero point and saturates") {
  check_answer("deconv:shape=1x1x1x6:dtype=qu8:zero=10:kernel=1:weight_zero=3:out_scale=2:out_zero=101",
               {{11, 13, 15, 9, 7, 10}, {4}}, {{101, 103, 103, 101, 99, 101}});
  check_answer("deconv:shape=1x1x1x2:dtype=qs8:kernel=1:channels=2:weight_scale=1x0.25:bias=1",
               {{100, -100}, {3, 3}, {0, 4}}, {{127, -128, 76, -74}});
  check_answer("deconv:shape=1x1x2x1:layout=nhwc:dtype=qs8:kernel=1:channels=2:weight_scale=1x0.25",
               {{8, 4}, {1, 1}}, {{8, 2, 4, 1}});
}

TEST_CASE("an infinity reaches only the outputs that it is multiplied into") {
  check_answer("deconv:shape=1x1x1x2:kernel=1:stride=1x2", {{INFINITY, 1}, {-2}}, {{-INFINITY, 0, -2}});
}

TEST_CASE("a sum comes with its magnitude and length, and is rounded once") {
  const Case test = Case::parse("deconv:shape=1x3x1x1:dtype=f16:kernel=1:bias=1");
  const std::vector<TensorInfo> infos = test.signature().inputs;
  const std::vector<Tensor> inputs{
      {infos[0], {2048, 1, 0x1p-14}}, {infos[1], {1, 2, 0x1p-14}}, {infos[2], {-1}}};
  const Expected expected = reference::expect(test, inputs)[0];
  CHECK(expected.exact[0] == 2049 + 0x1p-28);
  CHECK(expected.magnitude[0] == 2051 + 0x1p-28);
  CHECK(expected.terms == 3);
  CHECK(expected.has_bias);
  CHECK(expected.value.values()[0] == 2050);
}

}  // namespace
}  // namespace opcts::testing
