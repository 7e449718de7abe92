#include "support/known_answers.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "opcts/core/operands.hpp"
#include "opcts/reference/reference.hpp"
#include "support/checks.hpp"

namespace opcts::testing {
namespace {

std::vector<Values> answers(std::string_view name, const std::vector<Values>& inputs) {
  const Case test = Case::parse(name);
  const Signature signature = test.signature();
  REQUIRE(inputs.size() == signature.inputs.size());
  std::vector<Tensor> tensors;
  for (std::size_t i = 0; i < inputs.size(); ++i) tensors.emplace_back(signature.inputs[i], inputs[i]);
  std::vector<Values> outputs;
  for (const Expected& output : reference::expect(test, tensors)) {
    CHECK(output.value.info() == signature.outputs.at(outputs.size()));
    outputs.push_back(output.value.values());
  }
  return outputs;
}

}  // namespace

Values counting(Index count, double first) {
  Values values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

void check_answer(std::string_view name, const std::vector<Values>& inputs,
                  const std::vector<Values>& outputs) {
  INFO(std::string(name));
  const std::vector<Values> got = answers(name, inputs);
  REQUIRE(got.size() == outputs.size());
  const auto text = [](Values values) {
    for (double& value : values) value = std::isnan(value) ? NAN : value;
    return fmt::to_string(fmt::join(values, " "));
  };
  for (std::size_t i = 0; i < got.size(); ++i) CHECK(text(got[i]) == text(outputs[i]));
}

void check_near(std::string_view name, const std::vector<Values>& inputs,
                const std::vector<Values>& outputs) {
  INFO(std::string(name));
  const std::vector<Values> got = answers(name, inputs);
  REQUIRE(got.size() == outputs.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    REQUIRE(got[i].size() == outputs[i].size());
    for (std::size_t j = 0; j < got[i].size(); ++j)
      CHECK(std::abs(got[i][j] - outputs[i][j]) <= 1e-6 * std::abs(outputs[i][j]) + 0x1p-149);
  }
}

void check_illegal(std::string_view name, std::string_view cause) {
  INFO(std::string(name));
  check_refused([&] { validate(Case::parse(name)); }, cause);
}

}  // namespace opcts::testing
