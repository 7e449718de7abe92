#include "support/known_answers.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <numeric>

#include "opcts/core/operands.hpp"
#include "opcts/reference/reference.hpp"
#include "support/checks.hpp"

namespace opcts::testing {

Values counting(Index count, double first) {
  Values values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

void check_answer(std::string_view name, const std::vector<Values>& inputs,
                  const std::vector<Values>& outputs) {
  INFO(std::string(name));
  const Case test = Case::parse(name);
  const Signature signature = test.signature();
  REQUIRE(inputs.size() == signature.inputs.size());
  std::vector<Tensor> tensors;
  for (std::size_t i = 0; i < inputs.size(); ++i) tensors.emplace_back(signature.inputs[i], inputs[i]);
  const std::vector<Expected> got = reference::expect(test, tensors);
  REQUIRE(got.size() == outputs.size());
  const auto text = [](const Values& values) { return fmt::to_string(fmt::join(values, " ")); };
  for (std::size_t i = 0; i < got.size(); ++i) {
    CHECK(got[i].value.info() == signature.outputs[i]);
    CHECK(text(got[i].value.values()) == text(outputs[i]));
  }
}

void check_illegal(std::string_view name, std::string_view cause) {
  INFO(std::string(name));
  check_refused([&] { validate(Case::parse(name)); }, cause);
}

}  // namespace opcts::testing
