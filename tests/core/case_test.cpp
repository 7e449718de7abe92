#include "opcts/core/case.hpp"

#include "opcts/core/filter.hpp"
#include "opcts/core/operands.hpp"
#include "support/checks.hpp"
#include "support/known_answers.hpp"

namespace opcts {
namespace {

using testing::check_illegal;
using testing::check_refused;

TEST_CASE("a name has one canonical form") {
  const std::string canonical = "channel_shuffle:shape=2x6x5x7:dtype=f16:layout=nhwc:groups=3";
  CHECK(Case::parse(canonical).name() == canonical);
  CHECK(Case::parse(" Channel_Shuffle:GROUPS=3:layout=NHWC: dtype = f16:shape=2X6x5x7:runs=1").name() ==
        canonical);
  CHECK(Case::parse("im2col:kernel=3x3:shape=1x1x4x4:pad=0x0x0x0:stride=2x1").name() ==
        "im2col:shape=1x1x4x4:dtype=f32:layout=nchw:kernel=3:stride=2x1");
  CHECK(Case::parse("channel_shuffle:shape=scalar").shape().rank() == 0);
}

TEST_CASE("the problem name leaves out how a case is run") {
  CHECK(Case::parse("im2col:shape=1x1x4x4:kernel=3:padding=2:memory=mapped").problem_name() ==
        "im2col:shape=1x1x4x4:dtype=f32:layout=nchw:kernel=3");
}

TEST_CASE("a malformed name is refused with its cause") {
  check_illegal("chanel_shuffle:shape=1x1x1x1", "the nearest is 'channel_shuffle'");
  check_illegal("channel_shuffle:shape=1x1x1x1:group=1", "the nearest is 'groups'");
  check_illegal("channel_shuffle:shape=1x1x1x1:dtype=fp16", "the nearest is 'f16'");
  check_illegal("channel_shuffle:shape=1x1x1x1:groups", "expected key=value");
  check_illegal("channel_shuffle:shape=1x1x1x1:groups=1:groups=1", "given twice");
  check_illegal("channel_shuffle:shape=1,2", "whole numbers joined by x");
  check_illegal("channel_shuffle:shape=1x1x1x1:groups=0", "at least 1");
  check_illegal("channel_shuffle:shape=1x1x1x1:variant=a,b", "a word of letters");
  check_illegal("im2col:shape=1x1x4x4:kernel=1x2x3", "one whole number or 2 joined by x");
  check_illegal("im2col:shape=1x1x4x4", "needs the key 'kernel'");
  check_illegal("channel_shuffle:shape=1x1x1x1:scale=2", "only to quantized");
  check_illegal("channel_shuffle:shape=1x1x1x1:dtype=qu8:scale=nan", "finite");
  check_illegal("channel_shuffle:shape=1x1x1x1:dtype=qu8:scale=0", "positive");
  check_illegal("channel_shuffle:shape=1x1x1x1:dtype=qu8:zero=256", "outside the range of qu8");
  check_illegal("col2im:shape=1x1x1:dtype=u8:size=1:kernel=1", "dtype must be one of f16 bf16 f32");
  check_illegal("channel_shuffle:shape=1x1x2x2:valid=1", "leaves nothing");
  check_illegal("channel_shuffle:shape=1x1x2x2:valid=0x1", "8 for a rank-4 input");
  check_illegal("channel_shuffle:shape=1x1x2x2:split=2x2", "4 for a rank-4 output");
}

TEST_CASE("a size past a limit is refused") {
  check_illegal("channel_shuffle:shape=1x1x1x1x1x1x1", "rank 7");
  check_illegal("channel_shuffle:shape=99999999999999999999x1x1x1", "out of range");
  check_illegal("channel_shuffle:shape=4294967296x4294967296x4294967296x0", "past the limit");
  check_illegal("channel_shuffle:shape=9x9x9x9:padding=16777216", "past the limit");
  check_illegal("channel_shuffle:shape=9x9x9x9:split=16", "past the limit");
  check_illegal("im2col:shape=1x1x60000x60000:kernel=100", "past the limit");
  check_illegal("im2col:shape=1x1x1x1:kernel=1:stride=99999999", "past the limit");
  check_illegal("max_pool:shape=1x1x20000x20000:kernel=10000", "operations are past the limit");
  check_illegal(std::string(70000, 'a'), "past the limit");
}

TEST_CASE("a filter compares canonical values, defaults included") {
  const Case sample = Case::parse("max_pool:shape=1x1x4x4:dtype=qu8:kernel=2");
  for (const char* text :
       {"max_pool", "max_*", "*:kernel=2x2", "MAX_POOL:stride=1", "*:dtype=q*", "*:ceil=0"}) {
    CHECK_MESSAGE(Filter(text).matches(sample), std::string(text));
  }
  for (const char* text : {"max_unpool", "max_*:kernel=3", "*:layout=nhwc", "*:block=2"}) {
    CHECK_FALSE_MESSAGE(Filter(text).matches(sample), std::string(text));
  }
  CHECK(Filter("*:block=2").matches_operator("depth_to_space"));
  CHECK_FALSE(Filter("*:block=2").matches_operator("deconv"));
  CHECK(Filter::names_one_case(sample.name()));
  CHECK_FALSE(Filter::names_one_case("max_pool:kernel=2"));
  check_refused([] { Filter("decon").text(); }, "the nearest is 'deconv'");
  check_refused([] { Filter("deconv:strid=2").text(); }, "the nearest is 'stride'");
}

TEST_CASE("tensors describe a case") {
  const std::vector<TensorInfo> inputs{
      {{1, 4, 3, 3}, DType::u8}, {{4, 3, 2, 5}, DType::u8}, {{6}, DType::s32}};
  const auto described = [](const std::string& name, std::span<const TensorInfo> tensors) {
    Case test = Case::parse(name);
    test.describe_inputs(tensors);
    return test.name();
  };
  CHECK(described("deconv:groups=2:dtype=qu8", inputs) ==
        "deconv:shape=1x4x3x3:dtype=qu8:layout=nchw:kernel=2x5:channels=6:groups=2:bias=1");
  check_refused([&] { described("deconv:dtype=qu8", inputs); }, "'bias' must be s32 3, not s32 6");
  check_refused([&] { described("deconv:dtype=qu8:kernel=3", inputs); }, "the tensors have kernel=2x5");
  check_refused([&] { described("deconv", std::span(inputs).first(1)); }, "needs the input 'weights'");
  check_refused([&] { described("max_unpool:kernel=2", std::span(inputs).first(1)); },
                "needs the input 'indices'");
  check_refused([&] { described("channel_shuffle", inputs); }, "takes 1 inputs, not 3");
}

}  // namespace
}  // namespace opcts
