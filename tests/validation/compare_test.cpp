#include <doctest/doctest.h>

#include "opcts/validation/compare.hpp"

#include <cmath>

#include "opcts/core/number.hpp"
#include "opcts/core/poison.hpp"
#include "opcts/reference/sums.hpp"

namespace opcts::testing {
namespace {

using validation::Data;

bool accepts(const Expected& expected, const Tensor& got, const Accuracy& accuracy = {}) {
  const validation::Tolerance tolerance = validation::derive_tolerance(expected, Data::arbitrary, accuracy);
  return !validation::compare("output", got, expected, tolerance, Box::whole(expected.value.shape())).failure;
}

bool accepts(const Expected& expected, double got, const Accuracy& accuracy = {}) {
  return accepts(expected, Tensor(expected.value.info(), {got}), accuracy);
}

Expected sum(DType dtype, double exact) {
  return {Tensor({{1}, dtype}, {exact}), Expected::Kind::sum, {exact}, {std::abs(exact)}, 2};
}

Expected requantized(double total, float scale) {
  return reference::requantize({{1}, DType::qu8, Layout::nchw, {{1}, 100}}, {total}, scale, {{1}}, 0);
}

TEST_CASE("moved data is compared bit for bit") {
  const TensorInfo info{{1}};
  CHECK_FALSE(accepts({Tensor(info, {-0.0})}, 0.0));
  Tensor other_nan(info, {NAN});
  CHECK(accepts({other_nan}, NAN));
  other_nan.set_bits(0, other_nan.bits(0) | 1);
  CHECK_FALSE(accepts({other_nan}, NAN));
  CHECK(accepts({.value = Tensor({{1}, DType::u8}, {1}), .alternatives = {{0, 9}}}, 9));
  CHECK_FALSE(accepts({Tensor(info)}, Tensor({{2}})));
}

TEST_CASE("a sum may round either way only where its bound reaches a tie") {
  CHECK(accepts(sum(DType::f16, 2049), 2048));
  CHECK(accepts(sum(DType::f16, 2049), 2050));
  CHECK_FALSE(accepts(sum(DType::f16, 2049.01), 2048));
  CHECK(accepts(sum(DType::f16, 2049.01), 2048, {.rounds_to_nearest = false}));
  CHECK_FALSE(
      accepts(sum(DType::f16, 2049.01), 2048, {.rounds_to_nearest = false, .narrows_to_nearest = true}));
  CHECK_FALSE(accepts(sum(DType::f16, 2049.01), 2046, {.rounds_to_nearest = false}));
}

TEST_CASE("a sum's NaNs and infinities must be where the reference has them") {
  CHECK(accepts(sum(DType::f32, NAN), -NAN));
  CHECK_FALSE(accepts(sum(DType::f32, NAN), 1));
  CHECK_FALSE(accepts(sum(DType::f32, 1), NAN));
  CHECK_FALSE(accepts(sum(DType::f32, INFINITY), -INFINITY));
  CHECK_FALSE(accepts(sum(DType::f16, 70000), 65504));
}

TEST_CASE("what is declared holds for a sum's NaNs and overflow too") {
  const Accuracy truncates{.rounds_to_nearest = false};
  CHECK(accepts(sum(DType::f16, 70000), 65504, truncates));
  CHECK(accepts(sum(DType::f16, -70000), -65504, truncates));
  CHECK(accepts(sum(DType::f16, 65505), INFINITY, truncates));
  CHECK_FALSE(accepts(sum(DType::f16, 70000), 65472, truncates));
  CHECK_FALSE(accepts(sum(DType::f16, 65500), INFINITY, truncates));
  CHECK_FALSE(accepts(sum(DType::f16, INFINITY), 65504, truncates));
  CHECK(accepts(sum(DType::f32, NAN), 1, {.has_infinities_and_nans = false}));
  CHECK(accepts(sum(DType::f32, INFINITY), NAN, {.has_infinities_and_nans = false}));
  CHECK_FALSE(accepts(sum(DType::f32, 1), NAN, {.has_infinities_and_nans = false}));
}

TEST_CASE("a subnormal result may be flushed only where that is declared") {
  CHECK_FALSE(accepts(sum(DType::f32, 1e-39), 0));
  CHECK(accepts(sum(DType::f32, 1e-39), 0, {.keeps_subnormals = false}));
  CHECK(accepts(sum(DType::f16, 1e-5), 0, {.keeps_subnormals = false}));
  CHECK_FALSE(accepts(sum(DType::f16, 1e-4), 0, {.keeps_subnormals = false}));
  const Accuracy converts_exactly{.keeps_subnormals = false, .narrows_to_nearest = true};
  CHECK_FALSE(accepts(sum(DType::f16, 1e-5), 0, converts_exactly));
  CHECK(accepts(sum(DType::bf16, 1e-39), 0, converts_exactly));
}

TEST_CASE("a quantized result may be one step off only at a tie that inexact scales can move") {
  CHECK(accepts(requantized(25, 0.1F), 102));
  CHECK(accepts(requantized(25, 0.1F), 103));
  CHECK_FALSE(accepts(requantized(26, 0.1F), 102));
  CHECK(accepts(requantized(5, 0.5F), 102));
  CHECK_FALSE(accepts(requantized(5, 0.5F), 103));
}

TEST_CASE("an output's poison is never accepted") {
  const TensorInfo bytes{{1}, DType::u8};
  const Expected as_poison{Tensor(bytes, {static_cast<double>(poison_patterns(bytes)[1])})};
  for (const Expected& expected :
       {as_poison, sum(DType::f32, NAN), sum(DType::bf16, 1), requantized(153, 1)}) {
    CHECK_FALSE(accepts(expected, validation::poisoned_output(expected)));
  }
}

}  // namespace
}  // namespace opcts::testing
