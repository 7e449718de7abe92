#include <doctest/doctest.h>

#include <cmath>

#include "opcts/core/number.hpp"
#include "opcts/reference/ops/binary.hpp"
#include "opcts/reference/ops/conversion.hpp"
#include "opcts/reference/ops/unary.hpp"
#include "support/checks.hpp"
#include "support/known_answers.hpp"

namespace opcts::testing {
namespace {

constexpr double inf = INFINITY;

TEST_CASE("the piecewise linear activations bend where ONNX says") {
  check_answer("relu:shape=4", {{-2, 3, NAN, -inf}}, {{0, 3, NAN, 0}});
  check_answer("relu:shape=scalar:dtype=s8", {{-128}}, {{0}});
  check_answer("leaky_relu:shape=2:alpha=0.25", {{-2, 3}}, {{-0.5, 3}});
  check_answer("clip:shape=4:min=-1:max=6", {{-2, 3, inf, NAN}}, {{-1, 3, 6, NAN}});
  check_answer("clip:shape=2:min=5:max=2", {{0, 9}}, {{2, 2}});
  check_answer("clip:shape=2:dtype=u8:max=200", {{0, 255}}, {{0, 200}});
  check_answer("hard_sigmoid:shape=3:alpha=0.25", {{-3, 1, 3}}, {{0, 0.75, 1}});
  check_answer("hard_swish:shape=3", {{-1.5, 1.5, 4}}, {{-0.375, 1.125, 4}});
  check_answer("abs:shape=3:dtype=s8", {{-128, -5, 5}}, {{-128, 5, 5}});
  check_answer("abs:shape=1:dtype=u8", {{200}}, {{200}});
  check_answer("neg:shape=2:dtype=s64", {{-7, 0x1p40}}, {{7, -0x1p40}});
  check_answer("neg:shape=2:dtype=f16", {{-7, inf}}, {{7, -inf}});
  check_illegal("clip:shape=1:dtype=u8:min=-1", "values of it");
  check_illegal("clip:shape=1:dtype=s8:max=0.5", "values of it");
  check_illegal("neg:shape=1:dtype=u8", "dtype must be one of");
}

TEST_CASE("the smooth functions agree with tables, and are finite at ±100") {
  check_near("exp:shape=2", {{1, -100}}, {{2.718281828, 3.7835e-44}});
  check_near("log:shape=2", {{10, 0.5}}, {{2.302585093, -0.693147181}});
  check_near("sqrt:shape=1", {{2}}, {{1.414213562}});
  check_near("erf:shape=2", {{0.5, -2}}, {{0.520499878, -0.995322265}});
  check_near("tanh:shape=3", {{1, 100, -100}}, {{0.761594156, 1, -1}});
  check_near("sigmoid:shape=3", {{1, 100, -88}}, {{0.731058579, 1, 6.054602e-39}});
  check_near("elu:shape=3:alpha=2", {{-1, 3, -1e-20}}, {{-1.264241118, 3, -2e-20}});
  check_near("gelu:shape=4", {{1, -10, 100, -100}}, {{0.841344746, -7.619853e-23, 100, 0}});
  check_near("gelu:shape=4:form=tanh", {{1, 1e30, 100, -100}}, {{0.841191991, 1e30, 100, 0}});
  check_answer("exp:shape=3:dtype=f16", {{12, -inf, 0}}, {{inf, 0, 1}});
  check_answer("log:shape=2", {{0, inf}}, {{-inf, inf}});
  CHECK(std::isnan(reference::unary(Tensor({{1}}, {-1}), {Unary::Function::sqrt}).values()[0]));
}

TEST_CASE("binary operators broadcast every input") {
  check_answer("add:shape=2x1:other=3", {{10, 20}, {1, 2, 3}}, {{11, 12, 13, 21, 22, 23}});
  check_answer("add:shape=scalar:other=2x1:third=2", {{100}, {10, 20}, {1, 2}}, {{111, 112, 121, 122}});
  check_answer("sub:shape=2:other=scalar", {{1, 5}, {3}}, {{-2, 2}});
  check_answer("mul:shape=1x2x2:other=2x1", {{1, 2, 3, 4}, {10, -1}}, {{10, 20, -3, -4}});
  check_answer("div:shape=2", {{1, -1}, {4, 0}}, {{0.25, -inf}});
  check_answer("min:shape=3", {{1, NAN, 5}, {2, 0, NAN}}, {{1, NAN, NAN}});
  check_answer("max:shape=2:other=none", {{1, -2}}, {{1, -2}});
  check_answer("prelu:shape=2x2:other=2", {{-2, -2, 3, 3}, {0.5, -3}}, {{-1, 6, 3, 3}});
  check_illegal("add:shape=2x3:other=2", "equal or 1");
  check_illegal("add:shape=2:other=none:third=2", "third needs other");
  check_illegal("prelu:shape=3:other=2x3", "slope must broadcast");
}

TEST_CASE("integer arithmetic wraps, and divides toward zero") {
  check_answer("add:shape=1:dtype=u8", {{200}, {100}}, {{44}});
  check_answer("sub:shape=1:dtype=u32", {{1}, {2}}, {{4294967295}});
  check_answer("mul:shape=1:dtype=s16", {{300}, {-300}}, {{-24464}});
  check_answer("div:shape=3:dtype=s64", {{-7, 7, -0x1p63}, {2, -2, -1}}, {{-3, -3, -0x1p63}});
  check_answer("max:shape=1:dtype=u32:third=same", {{1}, {4e9}, {2}}, {{4e9}});
  check_answer("prelu:shape=2:dtype=s32", {{-2, 2}, {5, 5}}, {{-10, 2}});
  const Tensor zero({{1}, DType::s32});
  check_refused(
      [&] {
        reference::binary(std::vector{zero, zero}, {Binary::Function::div});
      },
      "divided by zero");
  check_refused([&] { reference::binary(std::vector{zero}, {Binary::Function::div}); }, "cannot take 1");
  check_refused([&] { reference::binary(std::vector{zero, Tensor(TensorInfo{{1}})}, {}); }, "share a dtype");
}

TEST_CASE("a cast of 300 to u8 is 255 when saturating, and wraps when not") {
  check_answer("cast:shape=2:dtype=s32:to=u8:saturate=1", {{300, -5}}, {{255, 0}});
  check_answer("cast:shape=2:dtype=s32:to=u8", {{300, -5}}, {{44, 251}});
  check_answer("cast:shape=4:to=u8:saturate=1", {{300, 2.9, NAN, -inf}}, {{255, 2, 0, 0}});
  check_answer("cast:shape=2:to=s8", {{-2.9, 127.5}}, {{-2, 127}});
  check_answer("cast:shape=3:to=f16", {{2049, 2051, 65520}}, {{2048, 2052, inf}});
  check_illegal("cast:shape=1:to=f16:saturate=1", "needs an integer");
}

TEST_CASE("a cast from s64 rounds once") {
  Tensor just_past_a_tie({{1}, DType::s64});
  just_past_a_tie.set_bits(0, (Bits{1} << 62) + (Bits{1} << 38) + 1);
  CHECK(reference::cast(just_past_a_tie, {}).values()[0] == 0x1p62 + 0x1p39);
}

TEST_CASE("quantize rounds ties to even before it adds the zero point, and dequantize undoes it") {
  check_answer("quantize:shape=5:zero_point=1", {{1, 3, 1000, -1000, NAN}, {2}, {101}},
               {{101, 103, 255, 0, 101}});
  check_answer("quantize:shape=2x2:to=s8:axis=0", {{4, -8, 4, -8}, {1, 4}}, {{4, -8, 1, -2}});
  check_answer("dequantize:shape=2x2:dtype=u8:axis=-1:zero_point=1", {{0, 0, 255, 255}, {2, 0.5}, {128, 1}},
               {{-256, -0.5, 254, 127}});
  check_illegal("quantize:shape=2x2:axis=2", "axis");
  const Tensor scale(TensorInfo{}, {0.5});
  const Tensor stored = reference::quantize(Tensor({{2}}, {1, 3.5}), scale, nullptr, {});
  CHECK(reference::dequantize(stored, scale, nullptr, {DType::f32}).values() == Values{1, 3.5});
  check_refused([&] { reference::dequantize(stored, stored, nullptr, {DType::f32}); }, "the scale must be");
}

TEST_CASE("the tensors themselves give the keys that describe them") {
  const auto described = [](const std::string& name, const std::vector<TensorInfo>& inputs) {
    Case test = Case::parse(name);
    test.describe_inputs(inputs);
    return test.name();
  };
  CHECK(described("sub:other=3", {{{3}}, {{3}}}) == "sub:shape=3:dtype=f32:layout=nchw:other=3");
  CHECK(described("min", {{{3}}, {}, {{3}}}) == "min:shape=3:dtype=f32:layout=nchw:other=scalar:third=same");
  CHECK(described("quantize", {{{2, 3}}, {{3}}, {{3}, DType::s8}}) ==
        "quantize:shape=2x3:dtype=f32:layout=nchw:to=s8:axis=1:zero_point=1");
  CHECK(described("layer_norm", {{{3}}, {{3}}, {{3}}}) == "layer_norm:shape=3:dtype=f32:layout=nchw:bias=1");
  CHECK(described("batch_norm", {{{2, 3}, DType::f16}, {{3}}, {{3}}, {{3}}, {{3}}}) ==
        "batch_norm:shape=2x3:dtype=f16:layout=nchw:parameters=f32");
  check_refused([&] { described("sub", {{{3}}}); }, "needs the input 'other'");
}

}  // namespace
}  // namespace opcts::testing
