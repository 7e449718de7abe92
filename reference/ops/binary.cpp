#include "opcts/reference/ops/binary.hpp"

#include <algorithm>

#include "opcts/reference/broadcasting.hpp"
#include "opcts/reference/formula.hpp"
#include "opcts/reference/integers.hpp"
#include "opcts/reference/reference.hpp"

namespace opcts::reference {
namespace {

using Function = Binary::Function;
using Sources = std::array<Index, 3>;

Bounded combined(Function function, const Bounded& a, const Bounded& b) {
  switch (function) {
    case Function::add:
      return a + b;
    case Function::sub:
      return a - b;
    case Function::mul:
      return a * b;
    case Function::div:
      return a / b;
    case Function::min:
      return min(a, b);
    case Function::max:
      return max(a, b);
    case Function::prelu:
      break;
  }
  return by_sign(a, a * b, a);
}

Bits combined(Function function, std::int64_t a, std::int64_t b) {
  const auto wrapping = static_cast<Bits>(a);
  switch (function) {
    case Function::add:
      return wrapping + b;
    case Function::sub:
      return wrapping - b;
    case Function::mul:
      return wrapping * b;
    case Function::div:
      if (b == 0) refuse("an integer is divided by zero");
      return b == -1 ? negated(a) : a / b;
    case Function::min:
      return std::min(a, b);
    case Function::max:
      return std::max(a, b);
    case Function::prelu:
      break;
  }
  return a < 0 ? wrapping * b : wrapping;
}

Bounded float_at(const Arithmetic& arithmetic, Function function, std::span<const Tensor> inputs,
                 const Sources& at) {
  if (function == Function::add && inputs.size() > 2) {
    Sum sum(arithmetic);
    for (std::size_t i = 0; i < inputs.size(); ++i) sum.add(element(arithmetic, inputs[i], at[i]));
    return sum.total();
  }
  Bounded result = element(arithmetic, inputs[0], at[0]);
  for (std::size_t i = 1; i < inputs.size(); ++i)
    result = combined(function, result, element(arithmetic, inputs[i], at[i]));
  return result;
}

Bits integer_result_at(Function function, std::span<const Tensor> inputs, const Sources& at) {
  std::int64_t result = integer_at(inputs[0], at[0]);
  for (std::size_t i = 1; i < inputs.size(); ++i)
    result = static_cast<std::int64_t>(combined(function, result, integer_at(inputs[i], at[i])));
  return result;
}

Expected expect_binary(std::span<const Tensor> inputs, const Binary& params) {
  std::vector<TensorInfo> infos(inputs.size());
  std::ranges::transform(inputs, infos.begin(), &Tensor::info);
  const TensorInfo info = params.output(infos);
  std::array<Dims, 3> shapes;
  std::ranges::transform(inputs, shapes.begin(), &Tensor::shape);
  if (is_float(info.dtype)) {
    return expect_formula(info, [=, owned = std::vector(inputs.begin(), inputs.end())](
                                    const Arithmetic& arithmetic, FormulaResults& results) {
      for_each_broadcast(info.shape, shapes, [&](Index i, const Sources& at) {
        results.set(i, float_at(arithmetic, params.function, owned, at));
      });
    });
  }
  Tensor output(info);
  for_each_broadcast(info.shape, shapes, [&](Index i, const Sources& at) {
    output.set_bits(i, integer_result_at(params.function, inputs, at));
  });
  return {std::move(output)};
}

}  // namespace

Tensor binary(std::span<const Tensor> inputs, const Binary& params) {
  return expect_binary(inputs, params).value;
}

void add_binary(Registry<Reference>& registry) {
  for (const std::string& op : binary_operators()) {
    registry.add(op, [](const Case& test, std::span<const Tensor> inputs) {
      return only(expect_binary(inputs, Binary::from(test)));
    });
  }
}

}  // namespace opcts::reference
