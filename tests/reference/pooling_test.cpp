#include <doctest/doctest.h>

#include <cmath>

#include "opcts/reference/ops/max_pool.hpp"
#include "opcts/reference/reference.hpp"
#include "support/known_answers.hpp"

namespace opcts::testing {
namespace {

TEST_CASE("max_pool dilates behind a pad") {
  check_answer("max_pool:shape=1x1x1x5:kernel=1x2:dilation=1x2:pad=0x1x0x1", {{2, 8, 1, 7, 3}},
               {{8, 2, 8, 3, 7}, {1, 0, 1, 4, 3}});
}

TEST_CASE("in max_pool the pad never wins, a NaN always does, and the first of a tie does") {
  const std::string pool = "max_pool:shape=1x1x1x2:kernel=1x3:pad=0x1x0x0";
  check_answer(pool, {{-5, -3}}, {{-3}, {1}});
  check_answer(pool, {{-INFINITY, -INFINITY}}, {{-INFINITY}, {0}});
  check_answer(pool + ":dtype=f16", {{INFINITY, NAN}}, {{NAN}, {1}});
  check_answer(pool + ":dtype=bf16", {{NAN, NAN}}, {{NAN}, {0}});
  check_answer(pool, {{-0.0, 0.0}}, {{-0.0}, {0}});
  check_answer(pool + ":dtype=s8", {{-128, -128}}, {{-128}, {0}});
  check_answer(pool + ":dtype=u8", {{127, 128}}, {{128}, {1}});
}

TEST_CASE("max_pool tells apart s64 values that a double cannot") {
  Tensor input({{1, 1, 1, 2}, DType::s64});
  input.set_bits(0, Bits{1} << 60);
  input.set_bits(1, (Bits{1} << 60) + 1);
  CHECK(reference::max_pool(input, {{.kernel = {1, 2}}}).indices.bits(0) == 1);
}

TEST_CASE("max_pool with ceil adds a window unless it would start beyond the input") {
  check_answer("max_pool:shape=1x1x1x5:kernel=1x2:stride=1x2:ceil=1", {counting(5)}, {{1, 3, 4}, {1, 3, 4}});
  check_answer("max_pool:shape=1x1x1x4:kernel=1:stride=1x2:ceil=1", {counting(4)}, {{0, 2}, {0, 2}});
}

TEST_CASE("max_pool counts indices within an image, the tensor or a plane") {
  const std::string planar = "max_pool:shape=2x2x1x2:kernel=1x2:index=";
  const Values input{1, 2, 4, 3, 6, 5, 7, 8};
  check_answer(planar + "image", {input}, {{2, 4, 6, 8}, {1, 2, 0, 3}});
  check_answer(planar + "tensor", {input}, {{2, 4, 6, 8}, {1, 2, 4, 7}});
  check_answer(planar + "plane", {input}, {{2, 4, 6, 8}, {1, 0, 0, 1}});
  const std::string interleaved = "max_pool:shape=2x1x2x2:layout=nhwc:kernel=1x2:index=";
  check_answer(interleaved + "image", {input}, {{4, 3, 7, 8}, {2, 3, 2, 3}});
  check_answer(interleaved + "plane", {input}, {{4, 3, 7, 8}, {1, 1, 1, 1}});
}

TEST_CASE("max_unpool fills its gaps with the zero point, and counts within the actual size") {
  check_answer("max_unpool:shape=1x1x1x2:dtype=qu8:zero=7:kernel=1x2:stride=1x2", {{1, 2}, {1, 2}},
               {{7, 1, 2, 7}});
  check_answer("max_unpool:shape=2x1x1x1:kernel=1:size=2x2", {{5, 6}, {3, 0}}, {{0, 0, 0, 5, 6, 0, 0, 0}});
  check_answer("max_unpool:shape=1x1x1x2:layout=nhwc:kernel=1x2:index=plane", {{5, 6}, {1, 0}},
               {{0, 6, 5, 0}});
  check_answer("max_unpool:shape=2x1x1x1:kernel=1x2:index=tensor", {{5, 6}, {3, 0}}, {{6, 0, 0, 5}});
}

TEST_CASE("max_unpool keeps the last of repeated indices, and lets a device keep another") {
  const Case test = Case::parse("max_unpool:shape=1x1x1x3:dtype=u8:kernel=1");
  const Signature signature = test.signature();
  const std::vector<Tensor> inputs{{signature.inputs[0], {4, 5, 6}}, {signature.inputs[1], {2, 0, 2}}};
  const Expected expected = reference::expect(test, inputs)[0];
  CHECK(expected.value.values() == Values{5, 0, 6});
  CHECK(expected.alternatives == std::vector<std::pair<Index, Bits>>{{2, 4}});
}

TEST_CASE("max_unpool refuses an index past the end") {
  const Case test = Case::parse("max_unpool:shape=1x1x1x1:kernel=2");
  const std::vector<Tensor> inputs{{test.signature().inputs[0], {1}}, {test.signature().inputs[1], {4}}};
  CHECK_THROWS_WITH_AS(reference::expect(test, inputs), doctest::Contains("every index must be in range"),
                       Refusal);
}

}  // namespace
}  // namespace opcts::testing
