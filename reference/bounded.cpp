#include "opcts/reference/bounded.hpp"

#include <algorithm>
#include <numbers>

namespace opcts::reference {
namespace {

Arithmetic::Limits limits_of(Accuracy::Functions functions) {
  if (functions == Accuracy::Functions::opencl_embedded)
    return {.division = 3, .exp = 4, .log = 4, .sqrt = 4, .inverse_sqrt = 4, .tanh = 5, .erf = 16};
  // GLSL ES shares these, but for the further rules in the functions below. It has no erf, and the kernels'
  // own keeps to OpenCL's limit.
  return {.division = 2.5, .exp = 3, .log = 3, .sqrt = 3, .inverse_sqrt = 2, .tanh = 5, .erf = 16};
}

double smallest_normal_of(DType dtype) { return dtype == DType::f16 ? 0x1p-14 : 0x1p-126; }

bool is_glsl(const Bounded& a) { return a.arithmetic->accuracy().functions == Accuracy::Functions::glsl; }

// Whether the computed number is zero, or of the other sign, only if the exact one is.
bool has_sure_sign(const Bounded& a) { return a.total_error() == 0 || a.total_error() < std::abs(a.value); }

bool is_open(const Bounded& a) { return std::isinf(a.total_error()); }

// The least size that the computed number can have.
double least_size(const Bounded& a) { return std::max(std::abs(a.value) - a.total_error(), 0.0); }

Bounded builtin_inverse_sqrt(const Bounded& a) {
  const Arithmetic& arithmetic = *a.arithmetic;
  const double value = 1 / std::sqrt(a.value);
  if (!has_sure_sign(a)) return arithmetic.open(value);
  if (!std::isfinite(value)) return arithmetic.nonfinite(value, true);
  return arithmetic.approximated(value, 1 / std::sqrt(least_size(a)) - value,
                                 arithmetic.limits().inverse_sqrt);
}

}  // namespace

Arithmetic::Arithmetic(const Accuracy& accuracy, DType output)
    : accuracy_(accuracy),
      limits_(limits_of(accuracy.functions)),
      output_(output),
      working_(accuracy.sums == Accuracy::Sums::narrow && is_float(output) ? output : DType::f32),
      relative_ulp_(spacing(working_, 1)),
      unit_(relative_ulp_ * (accuracy.rounds_to_nearest ? 0.5 : 1)),
      smallest_(spacing(working_, 0)),
      smallest_normal_(smallest_normal_of(working_)),
      largest_(decode(working_, highest_bits(working_) - 1)) {}

Bounded Arithmetic::unusual_input(DType dtype, double value) const {
  if (!std::isfinite(value)) return nonfinite(value, true);
  // What narrows exactly widens exactly too, and then an f16 subnormal is a normal f32.
  const double normal = smallest_normal_of(accuracy_.narrows_to_nearest ? working_ : dtype);
  const bool may_flush = !accuracy_.keeps_subnormals && value != 0 && std::abs(value) < normal;
  // A comparison that flushes cannot tell it from any other subnormal, and may pass that one on.
  return {value, may_flush ? std::abs(value) + normal : 0, 0, this};
}

Bounded Arithmetic::unusual_result(double value, double error, double rounding) const {
  if (!std::isfinite(value) || !std::isfinite(error)) return nonfinite(value, std::isfinite(error));
  const double size = std::abs(value);
  if (size + error > largest_ && !(accuracy_.has_infinities_and_nans && accuracy_.rounds_to_nearest))
    return open(value);
  const bool may_flush = !accuracy_.keeps_subnormals && size - error - rounding < smallest_normal_;
  return {value, error, may_flush ? std::max(rounding, size - error) : rounding, this};
}

Bounded Arithmetic::approximated(double value, double error, double ulps) const {
  // An inexact operand may put the result in another binade, so its ULP is taken at the largest.
  const double ulp =
      error == 0 ? spacing(working_, value) : relative_ulp_ * (std::abs(value) + error) + smallest_;
  // GLSL ES lets the rounding mode move a result by one more ULP, and Khronos's tests round each limit
  // outwards.
  if (accuracy_.functions == Accuracy::Functions::glsl) return result(value, error + ulps * ulp, ulp);
  // OpenCL's limits hold for the rounded result, so half a step of them is the rounding. A little less than
  // half, so that a result at the very limit does not hang on a tie.
  const double rounding = error == 0 ? 0.499 * spacing(working_, std::abs(value) - ulps * ulp) : 0;
  return result(value, error + ulps * ulp - rounding, rounding);
}

double Arithmetic::bound(const Bounded& number) const {
  if (output_ == working_) return number.error;
  const double error = number.error + number.rounding;
  // Past a narrow output's range, only rounding to nearest must give an infinity.
  const bool overflow_is_open =
      !accuracy_.narrows_to_nearest && !(accuracy_.has_infinities_and_nans && accuracy_.rounds_to_nearest);
  if (overflow_is_open && is_float(output_) && std::isfinite(number.value) &&
      std::isinf(round_to(output_, std::abs(number.value) + error)))
    return any_error;
  return error;
}

Bounded operator+(const Bounded& a, const Bounded& b) {
  const double value = a.value + b.value;
  const double error = a.total_error() + b.total_error();
  // A double drops a term that is far smaller than the other, and directed rounding does not.
  const bool dropped = std::isfinite(value) && (value - a.value != b.value || value - b.value != a.value);
  return a.arithmetic->rounded(value, dropped ? error + std::abs(value) * 0x1p-52 : error);
}

Bounded operator*(const Bounded& a, const Bounded& b) {
  const double value = a.value * b.value;
  if (!std::isfinite(value)) return a.arithmetic->nonfinite(value, has_sure_sign(a) && has_sure_sign(b));
  const double a_error = a.total_error();
  const double b_error = b.total_error();
  return a.arithmetic->rounded(value, a_error * (std::abs(b.value) + b_error) + std::abs(a.value) * b_error);
}

Bounded operator/(const Bounded& a, const Bounded& b) {
  const Arithmetic& arithmetic = *a.arithmetic;
  const double value = a.value / b.value;
  const bool past_glsl_range = is_glsl(b) && std::abs(b.value) + b.total_error() > 0x1p126;
  if (!has_sure_sign(b) || past_glsl_range) return arithmetic.open(value);
  if (!std::isfinite(value)) return arithmetic.nonfinite(value, has_sure_sign(a));
  return arithmetic.approximated(value, (a.total_error() + std::abs(value) * b.total_error()) / least_size(b),
                                 arithmetic.limits().division);
}

Bounded max(const Bounded& a, const Bounded& b) {
  const double value = std::isnan(a.value) || a.value > b.value ? a.value : b.value;
  if (is_open(a) || is_open(b)) return a.arithmetic->open(value);
  if (!std::isfinite(value)) return a.arithmetic->nonfinite(value, true);
  // The larger number's own error, or as far as the smaller can pass it.
  const double error = std::max(a.total_error() - (value - a.value), b.total_error() - (value - b.value));
  return {value, error, 0, a.arithmetic};
}

Bounded round_even(const Bounded& a) {
  const double value = std::rint(a.value);
  if (is_open(a) || !std::isfinite(value)) return a.arithmetic->nonfinite(value, !is_open(a));
  const double error = a.total_error();
  return {value, std::max(std::rint(a.value + error) - value, value - std::rint(a.value - error)), 0,
          a.arithmetic};
}

Bounded exp(const Bounded& a) {
  const Arithmetic& arithmetic = *a.arithmetic;
  const double value = std::exp(a.value);
  const double shift = a.total_error();
  const bool may_stop_short = std::isfinite(a.value) && !arithmetic.accuracy().rounds_to_nearest;
  if (is_open(a) || !std::isfinite(value)) return arithmetic.nonfinite(value, !is_open(a) && !may_stop_short);
  if (a.value == 0 && shift == 0 && !is_glsl(a)) return arithmetic.constant(1);
  const double error = shift <= 1 ? value * shift * (1 + shift) : std::exp(a.value + shift);
  // Past 128 the result is out of range, however it is computed.
  const double for_glsl = is_glsl(a) ? 2 * std::min(std::abs(a.value) + shift, 128.0) : 0;
  return arithmetic.approximated(value, error, arithmetic.limits().exp + for_glsl);
}

Bounded log(const Bounded& a) {
  const Arithmetic& arithmetic = *a.arithmetic;
  const double value = std::log(a.value);
  if (!has_sure_sign(a) || !std::isfinite(value)) return arithmetic.nonfinite(value, has_sure_sign(a));
  const double shift = a.total_error();
  const Bounded usual = arithmetic.approximated(value, shift / least_size(a), arithmetic.limits().log);
  const bool near_one = is_glsl(a) && a.value + shift >= 0.5 && a.value - shift <= 2;
  return near_one ? either(usual, {value, shift / least_size(a) + 0x1p-21, 0, &arithmetic}) : usual;
}

Bounded sqrt(const Bounded& a) {
  const Arithmetic& arithmetic = *a.arithmetic;
  const double value = std::sqrt(a.value);
  if (!has_sure_sign(a) || !std::isfinite(value)) return arithmetic.nonfinite(value, has_sure_sign(a));
  if (is_glsl(a) && value != 0) return (1 / builtin_inverse_sqrt(a)).around(value);
  return arithmetic.approximated(value, value - std::sqrt(least_size(a)), arithmetic.limits().sqrt);
}

// Under every set of limits this form errs more than the built-in function.
Bounded inverse_sqrt(const Bounded& a) { return 1 / sqrt(a); }

Bounded tanh(const Bounded& a) {
  const Arithmetic& arithmetic = *a.arithmetic;
  const double value = std::tanh(a.value);
  if (is_open(a) || std::isnan(value)) return arithmetic.nonfinite(value, !is_open(a));
  // The slope is below both 1 and 4·exp(−2|x|).
  const double shift = a.total_error();
  const double error = shift == 0 ? 0 : shift * std::min(1.0, 4 * std::exp(-2 * least_size(a)));
  if (!is_glsl(a)) return arithmetic.approximated(value, error, arithmetic.limits().tanh);
  // GLSL's is sinh / cosh. From 10 on it is 1 in f32, and a kernel stops there so that those stay finite.
  const Bounded x{std::min(std::abs(a.value) + shift, 10.0), 0, 0, &arithmetic};
  const Bounded rising = exp(x);
  const Bounded falling = exp(-x);
  const Bounded inherited = (rising - falling) / (rising + falling);
  return inherited.around(value).widened(error + 4 * std::exp(-20.0));
}

Bounded erf(const Bounded& a) {
  const Arithmetic& arithmetic = *a.arithmetic;
  const double value = std::erf(a.value);
  if (is_open(a) || std::isnan(value)) return arithmetic.nonfinite(value, !is_open(a));
  const double shift = a.total_error();
  const double nearest = least_size(a);
  const double error = shift == 0 ? 0 : shift * 2 * std::numbers::inv_sqrtpi * std::exp(-nearest * nearest);
  return arithmetic.approximated(value, error, arithmetic.limits().erf);
}

Bounded either(const Bounded& a, const Bounded& b) {
  if (!std::isfinite(a.value)) return a.arithmetic->nonfinite(a.value, !is_open(a) && !is_open(b));
  if (!std::isfinite(b.value)) return a.arithmetic->open(a.value);
  const double error = std::max(a.error, b.error + std::abs(a.value - b.value));
  return {a.value, error, std::max(a.rounding, b.rounding), a.arithmetic};
}

Bounded by_sign(const Bounded& x, const Bounded& negative, const Bounded& other) {
  if (has_sure_sign(x)) return x.value < 0 ? negative : other;
  const Bounded both = x.value < 0 ? either(negative, other) : either(other, negative);
  return is_open(x) ? x.around(both.value) : both;
}

Bounded Sum::total() const {
  // Finite terms that overflow can meet an infinity of the other sign.
  if (!std::isfinite(value_))
    return arithmetic_.nonfinite(value_, magnitude_ + error_ <= arithmetic_.largest());
  if (error_ == 0 && all_integers_ && magnitude_ <= 2 / arithmetic_.relative_ulp())
    return arithmetic_.constant(value_);
  const auto additions = static_cast<double>(terms_ - 1);
  const double error = error_ + growth(arithmetic_.unit(), additions) * (magnitude_ + error_) +
                       additions * arithmetic_.underflow();
  if (!(magnitude_ + error <= arithmetic_.largest())) return arithmetic_.open(value_);
  return {value_, error, 0, &arithmetic_};
}

}  // namespace opcts::reference
