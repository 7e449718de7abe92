// Legal cases with large parameters and little work.

#include <doctest/doctest.h>

#include "opcts/core/operands.hpp"
#include "opcts/core/sliding.hpp"
#include "support/known_answers.hpp"

namespace opcts::testing {
namespace {

Reads by_trying_every_tap(const SlidingAxis& axis, Index position, Index windows, Index begin, Index end) {
  Reads worst = Reads::nothing;
  for_each_point(Box::whole({windows, axis.kernel}), [&](const Dims& at) {
    if (axis.tap_position(at[0], at[1]) == position)
      worst = std::max(worst, reads_if(at[0] >= begin && at[0] < end));
  });
  return worst;
}

TEST_CASE("the windows that cover a position are those with a tap on it") {
  Index wrong = 0;
  for_each_point(Box{{1, 1, 1, -2, 0, 4}, {5, 7, 7, 3, 3, 7}}, [&](const Dims& at) {
    const SlidingAxis axis{at[0], at[1], at[2], at[3], 0};
    for (Index position = 0; position < 50; ++position) {
      if (axis.covering_windows(position, 6, at[4], at[5]) !=
          by_trying_every_tap(axis, position, 6, at[4], at[5]))
        ++wrong;
    }
  });
  CHECK(wrong == 0);
}

TEST_CASE("a valid region is found where 100,000 windows span each position") {
  const auto valid_rows = [](const std::string& name) {
    const Case test = Case::parse(name + ":shape=1x1x100000x1:valid=0x0x1x0x0x0x0x0");
    const Box valid = valid_output_of(test, test.signature(), valid_input_of(test));
    return std::vector{valid.begin[2], valid.end[2]};
  };
  CHECK(valid_rows("deconv:kernel=2x1:dilation=100000x1") == std::vector<Index>{1, 100000});
  CHECK(valid_rows("max_unpool:kernel=100000x1") == std::vector<Index>{100000, 199999});
}

TEST_CASE("long windows are summed a few at a time") {
  constexpr Index taps = 100000;
  Values last_tap(taps);
  last_tap.back() = 1;
  check_answer("conv:shape=1x1x1x300:kernel=1x100000:pad=0x99999x0x0", {counting(300), last_tap},
               {counting(300)});
  check_answer("deconv:shape=1x1x1x300:kernel=1x100000:pad=0x99999x0x0", {counting(300), last_tap},
               {counting(300)});
  check_answer("avg_pool:shape=1x1x4001:kernel=2001", {counting(4001)}, {counting(2001, 1000)});
}

TEST_CASE("an empty batch may have blocks of any size") {
  check_answer("batch_to_space:shape=0x1x1000x1000:block=1000:crop=499999", {{}}, {{}});
  check_answer("space_to_batch:shape=0x1x2x2:block=1000:pad=499999", {{}}, {{}});
}

}  // namespace
}  // namespace opcts::testing
