#include <doctest/doctest.h>

#include <algorithm>

#include "opcts/datasets/inputs.hpp"
#include "opcts/fixtures/staging.hpp"
#include "opcts/reference/reference.hpp"
#include "support/host_backend.hpp"
#include "support/operators.hpp"

namespace opcts::testing {
namespace {

// Whether the two cases differ in their tensors, in their result from the same data, or in how they are run.
bool runs_differently(const Case& test, const Case& other) {
  const Signature signature = test.signature();
  if (signature.inputs != other.signature().inputs || signature.outputs != other.signature().outputs)
    return true;
  const std::vector<datasets::Round> rounds = datasets::rounds_of(test);
  if (!std::ranges::equal(rounds, datasets::rounds_of(other), {}, &datasets::Round::fill,
                          &datasets::Round::fill))
    return true;

  HostBackend backend;
  const Configuration one = backend.configure(test, operands_of(test, signature))->configuration();
  const Configuration two = backend.configure(other, operands_of(other, signature))->configuration();
  if (one.inputs[0].placement != two.inputs[0].placement || one.inputs[0].valid != two.inputs[0].valid)
    return true;
  if (fixtures::window_parts(test, one.window) != fixtures::window_parts(other, two.window)) return true;

  const std::vector<Tensor> inputs = datasets::make_inputs(test, rounds[0], 1);
  return !std::ranges::equal(reference::expect(test, inputs), reference::expect(other, inputs), {},
                             &Expected::value, &Expected::value);
}

// Whether a value of `key` from another case of the dataset changes some case.
bool key_matters(const std::vector<Case>& cases, const Key& key) {
  for (std::size_t i = 1; i < cases.size(); ++i) {
    if (cases[i].text(key.name) == cases[i - 1].text(key.name)) continue;
    try {
      if (runs_differently(cases[i], Case(cases[i]).set(key.name, cases[i - 1].value(key.name)))) return true;
    } catch (const Refusal&) {
      continue;
    }
  }
  return false;
}

// The GPU tests do the same for `variant` and the driver keys.
TEST_CASE("the datasets vary every key, and every key changes what runs") {
  for_each_operator([](const std::string& op) {
    const std::vector<Case> cases = cases_of(op, datasets::Level::quick, OpenCatalog());
    for (const Key& key : contracts().at(op).keys) {
      INFO(key.name);
      if (key.name == "fill") {
        CHECK(datasets::rounds_of(Case(cases[0]).set_text("fill", key.words.back()))[0].fill ==
              key.words.back());
      } else if (key.role != KeyRole::driver && key.name != "variant" && key.name != "targets") {
        CHECK(key_matters(cases, key));
      }
    }
  });
}

TEST_CASE("max_unpool's targets key changes the indices") {
  const auto indices = [](const std::string& targets) {
    const Case test = Case::parse("max_unpool:shape=1x1x1x50:kernel=1x2:stride=1x2:targets=" + targets);
    return datasets::make_inputs(test, {"distinct"}, 1)[1].values();
  };
  CHECK(std::ranges::is_sorted(indices("window")));
  CHECK_FALSE(std::ranges::is_sorted(indices("anywhere")));
  const std::vector<double> repeated = indices("repeated");
  CHECK(std::ranges::adjacent_find(repeated) != repeated.end());
}

}  // namespace
}  // namespace opcts::testing
