#include "opcts/fixtures/shrink.hpp"

#include <set>

#include "support/checks.hpp"
#include "support/host_backend.hpp"
#include "support/operators.hpp"

namespace opcts::testing {
namespace {

using fixtures::Trial;

Case shrunk(const Case& start, const std::function<bool(const Case&)>& fails) {
  std::set<std::string> tried;
  return fixtures::shrink(start, [&](const Case& candidate) {
    CHECK_NOTHROW(validate(candidate));
    CHECK(tried.insert(candidate.name()).second);
    return fails(candidate) ? Trial::still_fails : Trial::differs;
  });
}

std::string shrunk(std::string_view name, const std::function<bool(const Case&)>& fails) {
  return shrunk(Case::parse(name), fails).name();
}

}  // namespace

TEST_CASE("shrinking keeps just what the failure needs") {
  CHECK(shrunk("max_pool:shape=3x40x37x9:dtype=f16:layout=nhwc:kernel=3x2:stride=2:pad=1:view=box:split=2:"
               "memory=host",
               [](const Case& it) { return it.dtype() == DType::f16 && it.input().image().w > 16; }) ==
        "max_pool:shape=1x1x1x17:dtype=f16:layout=nchw:kernel=1");
  CHECK(shrunk("im2col:shape=2x3x9x9:dtype=qu8:scale=0.5:zero=9:kernel=3:pad=2:dilation=2",
               [](const Case& it) { return it.integer("zero") != 0 && it.border("pad").left > 0; }) ==
        "im2col:shape=1x1x1x1:dtype=qu8:layout=nchw:zero=1:kernel=1:pad=0x1x0x0");
}

TEST_CASE("shrinking moves numbers together where a rule ties them") {
  CHECK(shrunk("channel_shuffle:shape=1x143x1x1:groups=11", [](const Case& it) {
          return it.integer("groups") > 1 && it.shape()[1] > it.integer("groups");
        }) == "channel_shuffle:shape=1x4x1x1:dtype=f32:layout=nchw:groups=2");
  CHECK(shrunk("col2im:shape=2x238x18:size=16x19:kernel=3", [](const Case& it) {
          return it.size2("kernel").w > 1;
        }) == "col2im:shape=1x1x2:dtype=f32:layout=nchw:size=1x2:kernel=1x2");
}

TEST_CASE("a case of any operator that always fails shrinks to a few elements") {
  for_each_operator([](const std::string& op) {
    const std::vector<Case> cases = cases_of(op, datasets::Level::quick, OpenCatalog());
    for (std::size_t i = 0; i < cases.size(); i += cases.size() / 12) {
      const Case smallest = shrunk(cases[i], [](const Case&) { return true; });
      INFO(cases[i].name(), " became ", smallest.name());
      CHECK(fixtures::work_of(smallest) <= 16);
    }
  });
}

TEST_CASE("a library user shrinks against a back end, within a budget") {
  HostBackend backend;
  backend.after_compute = [](auto, std::vector<Tensor>& outputs) {
    if (outputs[0].shape()[3] > 4) outputs[0].set_bits(4, outputs[0].bits(4) ^ 1);
  };
  const Case start = Case::parse("channel_shuffle:shape=2x6x5x9:groups=3:padding=2");
  const fixtures::Shrunk smallest = fixtures::shrink(backend, start, 1);
  CHECK(smallest.test.name() == "channel_shuffle:shape=1x1x1x5:dtype=f32:layout=nchw");
  CHECK(smallest.verdict.failures.at(0).checked == 5);
  CHECK(fixtures::shrink(backend, start, 1, 0).test == start);
  const Case passing = Case::parse("channel_shuffle:shape=2x6x5x3");
  CHECK(fixtures::shrink(backend, passing, 1).test == passing);
}

}  // namespace opcts::testing
