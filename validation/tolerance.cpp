#include "opcts/validation/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "opcts/core/number.hpp"

namespace opcts::validation {
namespace {

// A sum to f32, a product and a quotient of the scales, and the product of those two.
constexpr int requantizing_roundings = 4;
// ‖A‖·‖G‖·‖B‖ of Winograd's F(2, 3), which is 3 · 1.5 · 2, on two axes.
constexpr double transform_growth = 81;
constexpr double no_bound = std::numeric_limits<double>::infinity();

// A whole step, not half of one, so that every rounding direction is legal.
double unit_roundoff(DType dtype) { return std::ldexp(1, 1 - traits(dtype).precision); }

// (1 + u)^n − 1: how far n roundings can move a term.
double growth(double unit, Index roundings) { return std::expm1(roundings * std::log1p(unit)); }

bool ends_at_nearest(const Expected& expected, const Accuracy& accuracy) {
  const bool is_narrowed = expected.value.dtype() != DType::f32 && accuracy.sums != Accuracy::Sums::narrow;
  return accuracy.rounds_to_nearest || (is_narrowed && accuracy.narrows_to_nearest);
}

// Every subnormal of f16 is a normal f32, so only the conversion could flush it.
bool keeps_subnormal_results(const Expected& expected, const Accuracy& accuracy) {
  return accuracy.keeps_subnormals || (expected.value.dtype() == DType::f16 && accuracy.narrows_to_nearest &&
                                       accuracy.sums != Accuracy::Sums::narrow);
}

Tolerance requantized_tolerance(const Expected& expected) {
  const double relative = growth(unit_roundoff(DType::f32), requantizing_roundings);
  Tolerance tolerance{expected.magnitude};
  for (double& bound : tolerance.bounds) bound *= relative;
  return tolerance;
}

Tolerance sum_tolerance(const Expected& expected, Data data, const Accuracy& accuracy) {
  const DType accumulator = accuracy.sums == Accuracy::Sums::narrow ? expected.value.dtype() : DType::f32;
  const double unit = unit_roundoff(accumulator);
  const Index terms = (data == Data::impulse ? 1 : expected.terms) + (expected.has_bias ? 1 : 0);
  const Index further = expected.further_roundings;
  Tolerance tolerance{expected.magnitude, 0, ends_at_nearest(expected, accuracy),
                      keeps_subnormal_results(expected, accuracy)};

  if (accuracy.sums == Accuracy::Sums::transformed) {
    double largest = 0;
    for (const double magnitude : expected.magnitude)
      largest = std::isnan(magnitude) ? no_bound : std::max(largest, magnitude);
    std::ranges::fill(tolerance.bounds,
                      transform_growth * growth(unit, expected.terms + 1 + further) * largest);
    return tolerance;
  }

  // A lone product is rounded once, and that is the output's own rounding.
  const bool rounds_once = data == Data::impulse && terms == 1 && further == 0 && accuracy.rounds_to_nearest;
  const double relative = rounds_once ? 0 : growth(unit, terms + further);
  // Below the normal range a rounding errs by an absolute amount: one step, or all that is flushed.
  const double smallest = spacing(accumulator, 0) / (accuracy.keeps_subnormals ? 1 : unit);
  const double underflow = rounds_once ? 0 : (2 * terms + further) * smallest;
  const double exact_up_to = data == Data::exact ? 2 / unit : 0;
  const double after_exact_sum = growth(unit, further);
  const double overflows_from = decode(accumulator, highest_bits(accumulator) - 1);
  for (std::size_t i = 0; i < tolerance.bounds.size(); ++i) {
    const double magnitude = expected.magnitude[i];
    double& bound = tolerance.bounds[i];
    bound = magnitude <= exact_up_to ? after_exact_sum * magnitude : relative * magnitude + underflow;
    // Only a user's own data is so large that some order of the sum overflows.
    if (data == Data::arbitrary && terms > 1 && magnitude > overflows_from) bound = no_bound;
    if (!std::isfinite(expected.exact[i])) bound = accuracy.has_infinities_and_nans ? 0 : no_bound;
  }
  if (data == Data::random) tolerance.relative_rms = unit * (std::sqrt(terms) + 1 + further);
  return tolerance;
}

}  // namespace

Tolerance derive_tolerance(const Expected& expected, Data data, const Accuracy& accuracy) {
  if (expected.kind == Expected::Kind::sum) return sum_tolerance(expected, data, accuracy);
  if (expected.kind == Expected::Kind::requantized) return requantized_tolerance(expected);
  if (expected.kind == Expected::Kind::formula)
    return {expected.formula_bounds(accuracy), 0, ends_at_nearest(expected, accuracy),
            keeps_subnormal_results(expected, accuracy)};
  return {};
}

}  // namespace opcts::validation
