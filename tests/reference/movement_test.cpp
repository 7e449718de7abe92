#include <doctest/doctest.h>

#include "support/known_answers.hpp"

namespace opcts::testing {
namespace {

TEST_CASE("channel_shuffle interleaves the groups, and is not its own inverse") {
  check_answer("channel_shuffle:shape=1x6x1x1:groups=2", {counting(6)}, {{0, 3, 1, 4, 2, 5}});
  check_answer("channel_shuffle:shape=1x6x1x1:groups=3:dtype=u8", {counting(6)}, {{0, 2, 4, 1, 3, 5}});
  check_answer("channel_shuffle:shape=2x4x1x2:groups=2:dtype=s64", {counting(16)},
               {{0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15}});
  check_answer("channel_shuffle:shape=1x1x2x6:layout=nhwc:groups=2:dtype=f16", {counting(12)},
               {{0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11}});
}

TEST_CASE("channel_shuffle with one group, or one channel in each, is the identity") {
  check_answer("channel_shuffle:shape=1x3x1x2:groups=1", {counting(6)}, {counting(6)});
  check_answer("channel_shuffle:shape=1x3x1x2:groups=3", {counting(6)}, {counting(6)});
}

TEST_CASE("depth_to_space and space_to_depth keep each mode's channel order") {
  check_answer("depth_to_space:shape=1x8x1x1:block=2:mode=dcr", {counting(8)}, {{0, 2, 4, 6, 1, 3, 5, 7}});
  check_answer("depth_to_space:shape=1x8x1x1:block=2:mode=crd", {counting(8)}, {counting(8)});
  check_answer("depth_to_space:shape=1x4x1x2:block=2", {counting(8)}, {{0, 2, 1, 3, 4, 6, 5, 7}});
  check_answer("depth_to_space:shape=1x1x1x8:layout=nhwc:block=2:mode=dcr", {counting(8)}, {counting(8)});
  check_answer("depth_to_space:shape=1x1x1x8:layout=nhwc:block=2:mode=crd", {counting(8)},
               {{0, 4, 1, 5, 2, 6, 3, 7}});
  check_answer("space_to_depth:shape=1x2x2x2:block=2:mode=dcr", {counting(8)}, {{0, 4, 1, 5, 2, 6, 3, 7}});
  check_answer("space_to_depth:shape=1x1x2x4:block=2:mode=crd", {counting(8)}, {{0, 2, 1, 3, 4, 6, 5, 7}});
}

TEST_CASE("im2col orders a row by the layout") {
  check_answer("im2col:shape=1x2x1x3:kernel=1x2", {counting(6)}, {{0, 1, 3, 4, 1, 2, 4, 5}});
  check_answer("im2col:shape=1x1x3x2:layout=nhwc:kernel=1x2", {{0, 3, 1, 4, 2, 5}},
               {{0, 3, 1, 4, 1, 4, 2, 5}});
}

TEST_CASE("im2col pads with the zero point, and ends rows with 1 for a bias") {
  check_answer("im2col:shape=1x1x1x2:dtype=qu8:zero=9:kernel=2:pad=1x0x0x1", {{1, 2}},
               {{9, 9, 1, 2, 9, 9, 2, 9}});
  check_answer("im2col:shape=2x1x1x5:kernel=1x2:stride=1x2:dilation=1x2:bias=1", {counting(10, 10)},
               {{10, 12, 1, 12, 14, 1, 15, 17, 1, 17, 19, 1}});
  check_answer("im2col:shape=1x0x2x1:kernel=1:bias=1", {{}}, {{1, 1}});
}

TEST_CASE("deconv_upsample puts the inner border at the top and on the right") {
  check_answer("deconv_upsample:shape=1x1x1x2:stride=2:inner_border=1", {{1, 2}}, {{0, 0, 0, 0, 1, 0, 2, 0}});
  check_answer("deconv_upsample:shape=1x2x1x2:layout=nhwc:dtype=qs8:zero=-3:stride=2x1:pad=0x1x0x0",
               {{1, 2, 3, 4}}, {{-3, -3, 1, 2, -3, -3, -3, -3, -3, -3, 3, 4}});
}

}  // namespace
}  // namespace opcts::testing
