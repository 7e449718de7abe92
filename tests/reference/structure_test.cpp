#include <cmath>

#include "opcts/core/operands.hpp"
#include "opcts/reference/ops/gather.hpp"
#include "opcts/reference/ops/rearrange.hpp"
#include "support/checks.hpp"
#include "support/known_answers.hpp"

namespace opcts::testing {
namespace {

TEST_CASE("slice steps either way along each axis") {
  check_answer("slice:shape=3x4:start=1x0:size=2x2:step=1x3", {counting(12)}, {{4, 7, 8, 11}});
  check_answer("slice:shape=2x5:dtype=u8:start=1x3:step=-1x-2", {counting(10)}, {{8, 6, 3, 1}});
  check_answer("slice:shape=3:start=3", {counting(3)}, {{}});
  check_answer("slice:shape=scalar", {{7}}, {{7}});
  check_illegal("slice:shape=4:step=0", "must not be 0");
  check_illegal("slice:shape=4:start=1:size=3:step=2", "must lie inside");
  check_illegal("slice:shape=4:start=4:step=-1", "must lie inside");
  check_illegal("slice:shape=4x4:start=1x1x1", "must fit the input's rank");
}

TEST_CASE("transpose names the input's axis for each of the output's") {
  check_answer("transpose:shape=2x3:dtype=s64", {counting(6)}, {{0, 3, 1, 4, 2, 5}});
  check_answer("transpose:shape=2x2x3:perm=1x2x0", {counting(12)}, {{0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11}});
  check_illegal("transpose:shape=2x3:perm=1x1", "each axis once");
  check_illegal("transpose:shape=2x3:perm=2x1x0", "each axis once");
}

TEST_CASE("reshape keeps the order, and fills in one extent") {
  check_answer("reshape:shape=2x3:to=3x2", {counting(6)}, {counting(6)});
  check_answer("reshape:shape=1x1:to=scalar", {{5}}, {{5}});
  CHECK(Case::parse("reshape:shape=2x3x4:to=4x-1").signature().outputs[0].shape == Dims{4, 6});
  for (const std::string to : {"4", "4x-1", "-1x-1", "0x-1"})
    check_illegal("reshape:shape=2x3:to=" + to, "as many elements");
}

TEST_CASE("concat and split undo each other, with empty parts too") {
  check_answer("concat:shape=2x1:axis=-1:others=0x2", {{0, 3}, {}, {1, 2, 4, 5}}, {counting(6)});
  check_answer("split:shape=2x3:axis=1:sizes=0x1x2", {counting(6)}, {{}, {0, 3}, {1, 2, 4, 5}});
  check_illegal("concat:shape=2x3:axis=2", "one of the input's axes");
  check_illegal("split:shape=5:sizes=2x2", "must add up");
  std::string ones = "1";
  for (int part = 0; part < max_parts; ++part) ones += "x1";
  check_illegal("split:shape=65:sizes=" + ones, "1 to 64 parts");
  check_refused(
      [] {
        reference::concat(std::vector{Tensor(TensorInfo{{2, 3}}), Tensor(TensorInfo{{2, 4}})}, {0});
      },
      "must differ only");
}

TEST_CASE("each output of a split has its own share of the window and of the valid region") {
  const Case test = Case::parse("split:shape=2x9:axis=1:sizes=4x5:valid=0x1x0x2");
  const Signature signature = test.signature();
  CHECK(signature.window() == Dims{2, 9});
  CHECK(signature.output_part(0, {{0, 5}, {1, 7}}).empty());
  const TensorSpecs specs = resolve(test, signature, operands_of(test, signature));
  CHECK(specs.outputs[0].valid == Box{{0, 1}, {2, 4}});
  CHECK(specs.outputs[1].valid == Box{{0, 0}, {2, 3}});
}

TEST_CASE("pad fills the border in each mode") {
  const Values row{1, 2, 3, 4};
  check_answer("pad:shape=4:pads=2x1:value=9", {row}, {{9, 9, 1, 2, 3, 4, 9}});
  check_answer("pad:shape=4:pads=2x3:mode=reflect", {row}, {{3, 2, 1, 2, 3, 4, 3, 2, 1}});
  check_answer("pad:shape=4:pads=2x1:mode=edge", {row}, {{1, 1, 1, 2, 3, 4, 4}});
  check_answer("pad:shape=4:pads=5x2:mode=wrap", {row}, {{4, 1, 2, 3, 4, 1, 2, 3, 4, 1, 2}});
  check_answer("pad:shape=2x2:pads=1x0x0x1:dtype=qu8:zero=7", {row}, {{7, 7, 7, 1, 2, 7, 3, 4, 7}});
  check_answer("pad:shape=0:pads=1:value=lowest", {{}}, {{-INFINITY, -INFINITY}});
  check_answer("pad:shape=1:pads=0x1:dtype=s64:value=-7", {{1}}, {{1, -7}});
}

TEST_CASE("a negative pad crops before anything is repeated") {
  check_answer("pad:shape=4:pads=-1x2:mode=wrap", {{1, 2, 3, 4}}, {{2, 3, 4, 2, 3}});
  check_illegal("pad:shape=4:pads=-3x-2", "must not exceed");
  check_illegal("pad:shape=4:pads=-1x3:mode=reflect", "smaller than the extent");
  check_illegal("pad:shape=2:pads=-2x1:mode=edge", "an element to repeat");
  check_illegal("pad:shape=2:dtype=u8:value=-1", "a dtype that can hold it");
  check_illegal("pad:shape=2:mode=edge:value=1", "needs mode=constant");
}

TEST_CASE("space_to_batch puts the phase outside the batch, and batch_to_space undoes it") {
  check_answer("space_to_batch:shape=2x1x2x2:block=2", {counting(8)}, {{0, 4, 1, 5, 2, 6, 3, 7}});
  check_answer("space_to_batch:shape=1x1x3x2:layout=nhwc:block=1x2:pad=0x1x0x0", {counting(6, 1)},
               {{0, 0, 3, 4, 1, 2, 5, 6}});
  check_answer("batch_to_space:shape=8x1x1x1:block=2", {{0, 4, 1, 5, 2, 6, 3, 7}}, {counting(8)});
  check_answer("batch_to_space:shape=2x1x2x2:layout=nhwc:block=1x2:crop=0x1x0x0", {{0, 0, 3, 4, 1, 2, 5, 6}},
               {counting(6, 1)});
  check_illegal("space_to_batch:shape=1x1x2x2:block=2:pad=0x1x0x0", "multiples of block");
  check_illegal("batch_to_space:shape=6x1x1x1:block=2", "the block's area");
  check_illegal("batch_to_space:shape=4x1x1x1:block=2:crop=2x0x1x0", "must not exceed");
}

TEST_CASE("gather counts negative indices from the end, and refuses one out of range") {
  check_answer("gather:shape=3x2:indices=2x1", {counting(6), {2, -3}}, {{4, 5, 0, 1}});
  check_answer("gather:shape=2x3:axis=1:indices=scalar:index_dtype=s32", {counting(6), {-1}}, {{2, 5}});
  for (const double index : {3, -4})
    check_refused(
        [&] {
          reference::gather(Tensor(TensorInfo{{3}}), Tensor({{1}, DType::s64}, {index}), {});
        },
        "out of range");
  check_illegal("gather:shape=0x2:indices=1", "empty axis");
  check_illegal("gather:shape=2x2x2x2:indices=1x1x1x1", "rank 7");
}

}  // namespace
}  // namespace opcts::testing
