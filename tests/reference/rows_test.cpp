#include <doctest/doctest.h>

#include <cmath>

#include "opcts/core/operands.hpp"
#include "opcts/reference/ops/normalization.hpp"
#include "opcts/reference/ops/reduce.hpp"
#include "support/checks.hpp"
#include "support/known_answers.hpp"

namespace opcts::testing {
namespace {

constexpr double inf = INFINITY;

TEST_CASE("a reduction folds any set of axes") {
  check_answer("reduce_sum:shape=2x2x2:axes=0x-1", {counting(8)}, {{10, 18}});
  check_answer("reduce_mean:shape=2x3", {counting(6)}, {{2.5}});
  check_answer("reduce_mean:shape=2x2:dtype=s32:axes=1", {{-3, -4, 3, 4}}, {{-3, 3}});
  check_answer("reduce_sum:shape=2:axes=none", {{4, 5}}, {{4, 5}});
  check_answer("reduce_max:shape=2x2:axes=1", {{-3, -2, NAN, 1}}, {{-2, NAN}});
  check_answer("reduce_min:shape=2x2:dtype=s8:axes=0", {{-128, 5, 127, -6}}, {{-128, -6}});
  CHECK(reference::reduce(Tensor(TensorInfo{{2, 3, 4}}), {.axes = Integers{1}, .keepdims = false}).shape() ==
        Dims{2, 4});
  check_illegal("reduce_sum:shape=2x2:axes=2", "axis");
  check_illegal("reduce_sum:shape=2x2:axes=1x-1", "given twice");
  check_illegal("reduce_sum:shape=65536x32768", "at most 2^31-1");
  check_illegal("reduce_sum:shape=4:keepdims=0:valid=1", "wholly valid");
}

TEST_CASE("an empty reduction gives the identity, where there is one") {
  check_answer("reduce_sum:shape=2x0:axes=1", {{}}, {{0, 0}});
  check_answer("reduce_max:shape=0", {{}}, {{-inf}});
  check_answer("reduce_min:shape=0:dtype=u8", {{}}, {{255}});
  check_illegal("reduce_mean:shape=0", "must hold an element");
  check_illegal("argmax:shape=0", "must hold an element");
}

TEST_CASE("argmin and argmax take the first of equals unless told otherwise, and a NaN wins both") {
  check_answer("argmax:shape=2x3:axis=1", {{1, 7, 7, -0.0, 0, -1}}, {{1, 0}});
  check_answer("argmax:shape=2x3:axis=1:last=1", {{1, 7, 7, -0.0, 0, -1}}, {{2, 1}});
  check_answer("argmin:shape=3x2", {{1, 5, NAN, 2, -inf, 3}}, {{1, 1}});
  check_answer("argmin:shape=3:dtype=u32", {{4e9, 1, 2}}, {{1}});
}

TEST_CASE("softmax holds up under large numbers and masks") {
  check_near("softmax:shape=2x3", {{1, 2, 3, 1001, 1002, 1003}},
             {{0.090030573, 0.244728471, 0.665240956, 0.090030573, 0.244728471, 0.665240956}});
  check_answer("softmax:shape=2x2:axis=0", {{5, -inf, 5, 1}}, {{0.5, 0, 0.5, 1}});
  check_answer("softmax:shape=2", {{-inf, -inf}}, {{NAN, NAN}});
  check_near("log_softmax:shape=3", {{1, 2, -500}}, {{-1.313261688, -0.313261688, -502.313261688}});
  CHECK(reference::softmax(Tensor(TensorInfo{{4}}), {}).values() == Values(4, 0.25));
  check_illegal("softmax:shape=scalar", "axis");
}

TEST_CASE("layer_norm divides by the count, and adds epsilon under the root") {
  check_answer("layer_norm:shape=2x2:epsilon=3:bias=1:statistics=1", {{0, 2, 7, 5}, {4, 8}, {10, 20}},
               {{8, 24, 12, 16}, {1, 6}, {0.5, 0.5}});
  check_answer("layer_norm:shape=2x2:axis=0:epsilon=0", {{0, 0, 4, 4}, {1, 2, 3, 4}}, {{-1, -2, 3, 4}});
  check_illegal("layer_norm:shape=2x0", "must hold an element");
  check_illegal("layer_norm:shape=2:epsilon=-1", "not be negative");
  const Tensor row({{2}}, {1, 3});
  CHECK(reference::layer_norm(std::vector{row, row}, {.epsilon = 0})[0].values() == Values{-1, 3});
  check_refused(
      [&] {
        reference::layer_norm(std::vector{row, Tensor(TensorInfo{{3}})}, {});
      },
      "must be f32 2");
}

TEST_CASE("a row's statistics are valid where the row is") {
  const Case test = Case::parse("layer_norm:shape=4x3:statistics=1:valid=1x0x1x0");
  const Signature signature = test.signature();
  CHECK(resolve(test, signature, operands_of(test, signature)).outputs[1].valid == Box{{1, 0}, {3, 1}});
}

TEST_CASE("batch_norm finds the channels in either layout, and can use the batch's statistics") {
  const auto inputs = [](const Values& x) {
    return std::vector<Values>{x, {2, 6}, {10, 20}, {1, 2}, {3, 8}};
  };
  check_answer("batch_norm:shape=1x2x1x2:epsilon=1", inputs({1, 3, 5, 8}), {{10, 12, 26, 32}});
  check_answer("batch_norm:shape=1x1x2x2:layout=nhwc:epsilon=1", inputs({1, 5, 3, 8}), {{10, 26, 12, 32}});
  check_answer("batch_norm:shape=2x2:epsilon=0:training=1:momentum=0.75", inputs({4, 0, 6, 4}),
               {{8, 14, 12, 26}, {2, 2}, {2.5, 7}});
  check_illegal("batch_norm:shape=3", "rank 2 or more");
  const Tensor one({{1}}, {1});
  CHECK(reference::batch_norm(std::vector{Tensor({{1, 1}}, {5}), one, one, one, one}, {.epsilon = 0})[0]
            .values() == Values{5});
}

}  // namespace
}  // namespace opcts::testing
