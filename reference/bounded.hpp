#pragma once

// Running error analysis. A formula written with Bounded gives its exact value and, beside it, how far an
// implementation that keeps to an Accuracy can be from that. docs/tolerances.md gives the rules.

#include <cmath>
#include <limits>

#include "opcts/core/backend.hpp"
#include "opcts/core/number.hpp"

namespace opcts::reference {

class Arithmetic;

/// The error of a result that the specifications leave open.
constexpr double any_error = std::numeric_limits<double>::infinity();

struct Bounded {
  double value = 0;
  /// Before the last step rounds.
  double error = 0;
  /// What the last step's rounding adds.
  double rounding = 0;
  const Arithmetic* arithmetic = nullptr;

  /// The whole error, as the next step sees it.
  double total_error() const;
  /// With a further error, for steps that some other form of the formula takes.
  Bounded widened(double further) const { return {value, error + further, rounding, arithmetic}; }
  /// The same errors around a value that was computed without the formula's cancellation.
  Bounded around(double better) const { return {better, error, rounding, arithmetic}; }
};

/// What one step may do.
class Arithmetic {
 public:
  /// In ULP.
  struct Limits {
    double division, exp, log, sqrt, inverse_sqrt, tanh, erf;
  };

  /// Steps are in f32, or in a float `output` dtype where the accuracy is narrow.
  Arithmetic(const Accuracy& accuracy, DType output);

  /// An element of a tensor of `dtype`.
  Bounded input(DType dtype, double value) const {
    const bool is_usual = std::abs(value) >= 0x1p-14 && std::abs(value) <= largest_;
    return is_usual ? Bounded{value, 0, 0, this} : unusual_input(dtype, value);
  }
  /// A number that a kernel holds as a float.
  Bounded constant(double value) const { return rounded(value, 0); }
  /// The result of a correctly rounded step, whose operands' errors make it wrong by up to `error`.
  Bounded rounded(double value, double error) const {
    if (error == 0 && holds(value)) return result(value, 0, 0);
    return result(value, error, unit_ * (std::abs(value) + error) + smallest_);
  }
  /// Likewise for a built-in function with a limit of `ulps`.
  Bounded approximated(double value, double error, double ulps) const;
  /// An infinity or a NaN, which is required if the operands made it `certain`.
  Bounded nonfinite(double value, bool certain) const {
    return {value, certain && accuracy_.has_infinities_and_nans ? 0 : any_error, 0, this};
  }
  Bounded open(double value) const { return {value, any_error, 0, this}; }

  /// The error to allow before `number` is rounded to the output's dtype.
  double bound(const Bounded& number) const;

  const Accuracy& accuracy() const { return accuracy_; }
  const Limits& limits() const { return limits_; }
  /// The relative error of one rounding, and of one ULP at its largest.
  double unit() const { return unit_; }
  double relative_ulp() const { return relative_ulp_; }
  /// The absolute error of one step below the normal range.
  double underflow() const { return accuracy_.keeps_subnormals ? smallest_ : smallest_normal_; }
  double largest() const { return largest_; }

 private:
  bool holds(double value) const {
    return (working_ == DType::f32 ? static_cast<float>(value) : round_to(working_, value)) == value;
  }
  Bounded result(double value, double error, double rounding) const {
    const double size = std::abs(value);
    const bool is_usual = size - error - rounding >= smallest_normal_ && size + error + rounding <= largest_;
    return is_usual ? Bounded{value, error, rounding, this} : unusual_result(value, error, rounding);
  }
  Bounded unusual_input(DType dtype, double value) const;
  Bounded unusual_result(double value, double error, double rounding) const;

  Accuracy accuracy_;
  Limits limits_;
  DType output_;
  DType working_;
  double relative_ulp_;
  double unit_;
  double smallest_;
  double smallest_normal_;
  double largest_;
};

inline double Bounded::total_error() const {
  const double total = error + rounding;
  const bool may_overflow = std::abs(value) + error > arithmetic->largest() && std::isfinite(value);
  return may_overflow ? any_error : total;
}

Bounded operator+(const Bounded& a, const Bounded& b);
Bounded operator*(const Bounded& a, const Bounded& b);
Bounded operator/(const Bounded& a, const Bounded& b);
inline Bounded operator-(const Bounded& a) { return a.around(-a.value); }
inline Bounded operator-(const Bounded& a, const Bounded& b) { return a + -b; }

inline Bounded operator+(const Bounded& a, double b) { return a + a.arithmetic->constant(b); }
inline Bounded operator*(const Bounded& a, double b) { return a * a.arithmetic->constant(b); }
inline Bounded operator/(double a, const Bounded& b) { return b.arithmetic->constant(a) / b; }

inline Bounded abs(const Bounded& a) { return a.around(std::abs(a.value)); }
/// A NaN wins both.
Bounded max(const Bounded& a, const Bounded& b);
inline Bounded min(const Bounded& a, const Bounded& b) { return -max(-a, -b); }
/// To the nearest integer, ties to even.
Bounded round_even(const Bounded& a);

Bounded exp(const Bounded& a);
Bounded log(const Bounded& a);
Bounded sqrt(const Bounded& a);
Bounded tanh(const Bounded& a);
Bounded erf(const Bounded& a);

/// The value of `a`, with an error that covers `b` too: for a formula that has two usual forms.
Bounded either(const Bounded& a, const Bounded& b);
/// `negative` if x < 0, and `other` if not.
Bounded by_sign(const Bounded& x, const Bounded& negative, const Bounded& other);
/// a / b, or a · (1 / b).
inline Bounded quotient(const Bounded& a, const Bounded& b) { return either(a / b, a * (1 / b)); }
/// The built-in function, or 1 / sqrt(a).
Bounded inverse_sqrt(const Bounded& a);

/// Terms that may be added in any order.
class Sum {
 public:
  explicit Sum(const Arithmetic& arithmetic) : arithmetic_(arithmetic) {}

  void add(const Bounded& term) {
    value_ += term.value;
    if (std::isfinite(term.value)) magnitude_ += std::abs(term.value);
    error_ += term.total_error();
    all_integers_ = all_integers_ && term.value == std::trunc(term.value);
    ++terms_;
  }
  Bounded total() const;

 private:
  const Arithmetic& arithmetic_;
  double value_ = 0;
  /// Of the finite terms.
  double magnitude_ = 0;
  double error_ = 0;
  bool all_integers_ = true;
  Index terms_ = 0;
};

/// (1 + unit)^steps − 1: how far that many relative errors can move a number.
inline double growth(double unit, double steps) { return std::expm1(steps * std::log1p(unit)); }

}  // namespace opcts::reference
