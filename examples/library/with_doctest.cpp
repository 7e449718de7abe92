#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include "my_shuffle.hpp"

TEST_CASE("my_shuffle conforms") {
  const auto report =
      opcts::fixtures::test_function("channel_shuffle:dtype=f32:layout=nchw", call_my_shuffle);
  CHECK_MESSAGE(report.ok(), report.text);
}
