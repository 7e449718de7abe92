#include "opcts/reference/formula.hpp"

namespace opcts::reference {
namespace {

FormulaResults evaluate(const Formula& formula, const TensorInfo& output, const Accuracy& accuracy) {
  FormulaResults results{std::vector<double>(output.elements()), std::vector<double>(output.elements())};
  if (output.elements() > 0) formula(Arithmetic(accuracy, output.dtype), results);
  return results;
}

}  // namespace

Expected expect_formula(const TensorInfo& output, Formula formula) {
  FormulaResults results = evaluate(formula, output, {});
  Expected expected{Tensor(output, results.exact), Expected::Kind::formula};
  expected.exact = std::move(results.exact);
  expected.formula_bounds = [output, formula = std::move(formula),
                             usual = std::move(results.bounds)](const Accuracy& accuracy) {
    return accuracy == Accuracy{} ? usual : evaluate(formula, output, accuracy).bounds;
  };
  return expected;
}

}  // namespace opcts::reference
