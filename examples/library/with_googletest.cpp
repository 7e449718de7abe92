#include <gtest/gtest.h>

#include "my_shuffle.hpp"

TEST(MyShuffle, Conforms) {
  const auto report =
      opcts::fixtures::test_function("channel_shuffle:dtype=f32:layout=nchw", call_my_shuffle);
  EXPECT_TRUE(report.ok()) << report.text;
}
