#include <doctest/doctest.h>

#include "support/known_answers.hpp"

namespace opcts::testing {
namespace {

TEST_CASE("the movement operators name the rule that a case breaks") {
  check_illegal("channel_shuffle:shape=2x6x5", "must have rank 4");
  check_illegal("channel_shuffle:shape=1x6x1x1:groups=4", "multiple of groups");
  check_illegal("channel_shuffle:shape=1x6x1x1:groups=0", "at least 1");
  check_illegal("depth_to_space:shape=1x6x1x1:block=2", "multiple of block squared");
  check_illegal("space_to_depth:shape=1x1x2x3:block=2", "multiples of block");
  check_illegal("im2col:shape=1x1x2x2:kernel=2:dilation=2", "kernel must fit");
  check_illegal("im2col:shape=1x1x2x2:kernel=2:dtype=u8:bias=1", "needs a float dtype");
  check_illegal("deconv_upsample:shape=1x1x2x2:stride=2:inner_border=0x2", "smaller than its stride");
  check_illegal("deconv_upsample:shape=1x1x0x2", "at least 1");
}

TEST_CASE("the pooling operators name the rule that a case breaks") {
  check_illegal("max_pool:shape=1x1x2x2:kernel=3", "kernel must fit");
  check_illegal("max_pool:shape=1x1x2x2:kernel=1:pad=0x0x0x1", "must hold an input element");
  check_illegal("max_pool:shape=1x1x1x1:kernel=1x2:dilation=1x2:pad=0x1x0x1", "must hold an input element");
  check_illegal("max_pool:shape=2x1x65536x32769:kernel=1:index=tensor", "fit in u32");
  check_illegal("max_unpool:shape=1x1x1x1:kernel=2:pad=1", "at least 1x1");
  check_illegal("max_unpool:shape=1x1x1x0:kernel=2", "at least 1");
  check_illegal("max_unpool:shape=1x1x1x1:kernel=2:size=65536x65537", "fit in u32");
}

TEST_CASE("the summing operators name the rule that a case breaks") {
  check_illegal("col2im:shape=1x5x4:size=3:kernel=2", "row count must be OH*OW");
  check_illegal("col2im:shape=1x4x5:size=3:kernel=2", "multiple of KH*KW");
  check_illegal("col2im:shape=4x4:size=3:kernel=2", "rank 3");
  check_illegal("col2im:shape=1x4x4:size=3:kernel=2:dtype=u8", "dtype must be one of");
  check_illegal("deconv:shape=1x1x2x2:kernel=3:output_pad=1", "output_pad must be smaller");
  check_illegal("deconv:shape=1x3x2x2:kernel=1:channels=2:groups=2", "multiples of groups");
  check_illegal("deconv:shape=1x2x2x2:kernel=1:channels=3:groups=2", "multiples of groups");
  check_illegal("deconv:shape=1x1x1x1:kernel=2:pad=1", "at least 1x1");
  check_illegal("deconv:shape=1x1x0x1:kernel=2", "at least 1");
  check_illegal("deconv:shape=1x1x1x1:kernel=1:dtype=qs8:channels=3:weight_scale=1x2",
                "one for each output channel");
  check_illegal("deconv:shape=1x32769x1x1:kernel=1:dtype=qs8", "at most 32768");
  check_illegal("deconv:shape=1x1x1x1:kernel=1:dtype=qs8:out_scale=1e-30", "between 2^-64 and 2^64");
  check_illegal("deconv:shape=1x1x1x1:kernel=1:out_zero=3", "only to quantized");
}

TEST_CASE("the fixture's keys and the size limits are checked too") {
  check_illegal("channel_shuffle:shape=1x2x2x2:valid=1", "leaves nothing");
  check_illegal("channel_shuffle:shape=1x2x2x2:valid=0x1", "8 for a rank-4");
  check_illegal("channel_shuffle:shape=1x2x2x2:split=2x2", "4 for a rank-4");
  check_illegal("max_pool:shape=1x2x2x2:kernel=1:dtype=u8:fill=nan", "needs a float dtype");
  check_illegal("channel_shuffle:shape=1x1x131072x131072", "limit");
  check_illegal("channel_shuffle:shape=4294967296x4294967296x4294967296x1", "limit");
  check_illegal("deconv:shape=1x65536x64x64:kernel=3:channels=1024", "operations are past the limit");
}

}  // namespace
}  // namespace opcts::testing
