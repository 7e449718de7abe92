#include "opcts/reference/ops/unary.hpp"

#include <algorithm>
#include <numbers>

#include "opcts/reference/formula.hpp"
#include "opcts/reference/integers.hpp"
#include "opcts/reference/reference.hpp"

namespace opcts::reference {
namespace {

using Function = Unary::Function;

Bounded clipped(Bounded x, std::optional<double> low, std::optional<double> high) {
  if (low) x = max(x, x.arithmetic->constant(*low));
  return high ? min(x, x.arithmetic->constant(*high)) : x;
}

Bounded sigmoid(const Bounded& x) {
  if (x.value >= -87) return 1 / (exp(-x) + 1);
  // exp(−x) is about to overflow, which makes the result 0, or with truncation 1 over the largest float.
  const Bounded tiny = exp(x);
  return tiny.widened(tiny.value + (x.arithmetic->accuracy().rounds_to_nearest ? 0 : 0x1p-127));
}

// x times a gate between 0 and 1. At −inf the formula gives NaN and its limit is 0, so either is right.
Bounded gated(const Bounded& x, const Bounded& gate) {
  return x.value == -any_error ? x.arithmetic->open(-0.0) : x * gate;
}

Bounded hard_swish(const Bounded& x) {
  const Bounded bent = clipped(x, -4, 4);
  const Bounded sixth = quotient(clipped(bent + 3, 0, 6), x.arithmetic->constant(6));
  return gated(x, either(clipped(bent * (1.0 / 6) + 0.5, 0, 1), sixth));
}

Bounded gelu(const Bounded& x) {
  const Bounded scaled = quotient(x, x.arithmetic->constant(std::numbers::sqrt2));
  const double gate = std::erfc(-scaled.value);
  // The gate may also be erfc, which has erf's limit in ULP of its own result.
  const double for_erfc = x.arithmetic->limits().erf * x.arithmetic->relative_ulp() * gate;
  return gated(x * 0.5, (erf(scaled) + 1).around(gate).widened(std::isnan(gate) ? 0 : for_erfc));
}

Bounded gelu_tanh(const Bounded& x) {
  // The gate is 0 or 1 long before the cube overflows.
  const Bounded held = clipped(x, -100, 100);
  const Bounded inner = (held + held * held * held * 0.044715) * std::sqrt(2 * std::numbers::inv_pi);
  return gated(x * 0.5, either(sigmoid(inner * 2) * 2, tanh(inner) + 1));
}

Bounded function_of(const Bounded& x, const Unary& params) {
  switch (params.function) {
    case Function::relu:
      return by_sign(x, x.arithmetic->constant(0), x);
    case Function::leaky_relu:
      return by_sign(x, x * params.alpha, x);
    case Function::clip:
      return clipped(x, params.min, params.max);
    case Function::elu:
      return by_sign(x, (exp(x) + -1).around(std::expm1(x.value)) * params.alpha, x);
    case Function::sigmoid:
      return sigmoid(x);
    case Function::hard_sigmoid:
      return clipped(x * params.alpha + params.beta, 0, 1);
    case Function::hard_swish:
      return hard_swish(x);
    case Function::tanh:
      return tanh(x);
    case Function::gelu:
      return gelu(x);
    case Function::gelu_tanh:
      return gelu_tanh(x);
    case Function::erf:
      return erf(x);
    case Function::exp:
      return exp(x);
    case Function::log:
      return log(x);
    case Function::sqrt:
      return sqrt(x);
    case Function::abs:
      return abs(x);
    case Function::neg:
      break;
  }
  return -x;
}

Tensor of_integers(const Tensor& input, const Unary& params) {
  const DType dtype = input.dtype();
  const bool is_clip = params.function == Function::clip;
  const auto limit = [&](std::optional<float> given, Bits otherwise) {
    return integer_of(dtype, is_clip && given ? encode(dtype, *given) : otherwise);
  };
  const std::int64_t low = params.function == Function::relu ? 0 : limit(params.min, lowest_bits(dtype));
  const std::int64_t high = limit(params.max, highest_bits(dtype));
  Tensor output(input.info());
  for (Index i = 0; i < input.size(); ++i) {
    const std::int64_t x = integer_at(input, i);
    const bool negates = params.function == Function::neg || (params.function == Function::abs && x < 0);
    output.set_bits(i, negates ? negated(x) : std::min(std::max(x, low), high));
  }
  return output;
}

Expected expect_unary(const Tensor& input, const Unary& params) {
  const TensorInfo output = params.output(input.info());
  if (!is_float(input.dtype())) return {of_integers(input, params)};
  return expect_formula(output, [input, params](const Arithmetic& arithmetic, FormulaResults& results) {
    for (Index i = 0; i < input.size(); ++i)
      results.set(i, function_of(element(arithmetic, input, i), params));
  });
}

}  // namespace

Tensor unary(const Tensor& input, const Unary& params) { return expect_unary(input, params).value; }

void add_unary(Registry<Reference>& registry) {
  for (const std::string& op : unary_operators()) {
    registry.add(op, [](const Case& test, std::span<const Tensor> inputs) {
      return only(expect_unary(inputs[0], Unary::from(test)));
    });
  }
}

}  // namespace opcts::reference
