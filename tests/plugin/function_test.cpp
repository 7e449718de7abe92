#include "opcts/fixtures/function.hpp"

#include "support/checks.hpp"

namespace opcts::testing {
namespace {

const std::string shuffles = "channel_shuffle:dtype=s16:layout=nchw";

/// Follows strides and parts. `inverse` is the mistake that passes whenever there are as many groups as
/// members.
void shuffle(const HostCall& call, bool inverse) {
  const Index channels = call.inputs[0].info.shape[1];
  const Index groups = inverse ? channels / call.test.integer("groups") : call.test.integer("groups");
  for_each_point(call.part, [&](const Dims& to) {
    Dims from = to;
    from[1] = to[1] % groups * (channels / groups) + to[1] / groups;
    call.outputs[0].at<std::int16_t>(to) = call.inputs[0].at<std::int16_t>(from);
  });
}

void right(const HostCall& call) { shuffle(call, false); }
void wrong(const HostCall& call) { shuffle(call, true); }

}  // namespace

TEST_CASE("a right function passes its dataset, with views and parts if it takes them") {
  bool saw_view = false;
  bool saw_part = false;
  const auto watched = [&](const HostCall& call) {
    saw_view |= !call.outputs[0].placement.is_dense(call.outputs[0].info.shape);
    saw_part |= call.part != Box::whole(call.outputs[0].info.shape);
    right(call);
  };
  const fixtures::FunctionReport dense = fixtures::test_function(shuffles, watched);
  CHECK_MESSAGE(dense.ok(), dense.text);
  CHECK(dense.passed > 100);
  CHECK_FALSE((saw_view || saw_part));
  CHECK(
      fixtures::test_function(shuffles, watched, {.plan = {.takes_strides = true, .runs_parts = true}}).ok());
  CHECK((saw_view && saw_part));
}

TEST_CASE("a wrong function gets a shrunk failing case") {
  const fixtures::FunctionReport report =
      fixtures::test_function("channel_shuffle:shape=3x12x5x7:dtype=s16:groups=2", wrong);
  CHECK_FALSE(report.ok());
  check_contains(report.text, "Shrunk: channel_shuffle:shape=1x6x1x1:dtype=s16:layout=nchw:groups=2\n");
}

TEST_CASE("a function that throws or only skips does not pass") {
  const std::string one = "channel_shuffle:shape=1x2x3x4";
  const fixtures::FunctionReport thrown =
      fixtures::test_function(one, [](const HostCall&) { throw std::runtime_error("no memory"); });
  CHECK_FALSE(thrown.ok());
  check_contains(thrown.text, "no memory");
  const fixtures::FunctionReport skipped =
      fixtures::test_function(one, [](const HostCall&) { throw Unsupported("a DSP"); });
  CHECK(skipped.skipped == 1);
  CHECK_FALSE(skipped.ok());
  check_refused([] { fixtures::test_function(shuffles + ":groups=77", right); }, "matches no case");
}

}  // namespace opcts::testing
