#include "opcts/core/ops/unary.hpp"

#include <algorithm>

#include "opcts/core/elementwise.hpp"
#include "opcts/core/number.hpp"

namespace opcts {
namespace {

using Function = Unary::Function;

constexpr std::string_view limits_fit = "for an integer dtype, min and max must be values of it";

std::vector<DType> dtypes_of(Function function) {
  if (function == Function::clip || function == Function::abs) return plain_dtypes();
  if (function == Function::relu || function == Function::neg)
    return floats_and({DType::s8, DType::s16, DType::s32, DType::s64});
  return float_dtypes();
}

Key limit_key(std::string name, std::string help) {
  return or_word(real_key(std::move(name), 1, "", std::move(help)), "none");
}

// In the order of Function.
std::vector<Contract> family() {
  return {
      {.name = "relu", .summary = "max(x, 0)"},
      {.name = "leaky_relu",
       .summary = "alpha*x below zero, and x from there on",
       .keys = {real_key("alpha", 1, "0.01", "the slope below zero")}},
      {.name = "clip",
       .summary = "min(max(x, min), max)",
       .keys = {limit_key("min", "the lowest result"), limit_key("max", "the highest result")},
       .rules = {limits_fit}},
      {.name = "elu",
       .summary = "alpha*(exp(x)-1) below zero, and x from there on",
       .keys = {real_key("alpha", 1, "1", "the factor below zero")}},
      {.name = "sigmoid", .summary = "1/(1+exp(-x))"},
      {.name = "hard_sigmoid",
       .summary = "alpha*x+beta, clipped to between 0 and 1",
       .keys = {real_key("alpha", 1, "0.2", "the slope"), real_key("beta", 1, "0.5", "the value at zero")}},
      {.name = "hard_swish", .summary = "x times x/6+1/2 clipped to between 0 and 1"},
      {.name = "tanh", .summary = "the hyperbolic tangent"},
      {.name = "gelu",
       .summary = "x times the normal distribution function of x",
       .keys = {word_key("form", {"erf", "tanh"}, "the exact form, or the approximation by tanh")}},
      {.name = "erf", .summary = "the error function"},
      {.name = "exp", .summary = "the exponential function"},
      {.name = "log", .summary = "the natural logarithm"},
      {.name = "sqrt", .summary = "the square root"},
      {.name = "abs", .summary = "the absolute value"},
      {.name = "neg", .summary = "-x"},
  };
}

Signature signature_of(const Case& test) {
  const TensorInfo input = test.input();
  return elementwise_signature({input}, Unary::from(test).output(input));
}

}  // namespace

const std::vector<std::string>& unary_operators() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const Contract& contract : family()) all.push_back(contract.name);
    return all;
  }();
  return names;
}

Unary Unary::from(const Case& test) {
  const auto real = [&](std::string_view key) -> std::optional<float> {
    if (test.contract().find_key(key) < 0) return std::nullopt;
    const auto* reals = std::get_if<Reals>(&test.value(key));
    return reals != nullptr ? std::optional(reals->front()) : std::nullopt;
  };
  auto function =
      static_cast<Function>(std::ranges::find(unary_operators(), test.op()) - unary_operators().begin());
  if (function == Function::gelu && test.word("form") == "tanh") function = Function::gelu_tanh;
  return {function, real("alpha").value_or(0), real("beta").value_or(0), real("min"), real("max")};
}

TensorInfo Unary::output(const TensorInfo& input) const {
  require_dtype(input.dtype, dtypes_of(function));
  for (const std::optional<float>& limit : {min, max}) {
    if (!limit || is_float(input.dtype)) continue;
    require(round_to(input.dtype, *limit) == *limit, limits_fit, "{} is not {}", *limit,
            to_string(input.dtype));
  }
  return input;
}

void add_unary(Registry<Contract>& registry) {
  int function = 0;
  for (Contract& contract : family()) {
    contract.dtypes = dtypes_of(static_cast<Function>(function++));
    contract.fills = {"real", "special"};
    contract.extra_fills = {"sweep"};
    contract.signature = signature_of;
    contract.valid_region = elementwise_valid_region;
    add_contract(registry, std::move(contract));
  }
}

}  // namespace opcts
