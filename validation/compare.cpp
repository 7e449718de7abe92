#include "opcts/validation/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "opcts/core/number.hpp"
#include "opcts/core/poison.hpp"

namespace opcts::validation {
namespace {

// `usual` is the dtype's pattern, which stands unless the element might be accepted with it.
Bits element_poison(const Expected& expected, Index element, Bits usual) {
  const DType dtype = expected.value.dtype();
  const Bits wanted = expected.value.bits(element);
  if (expected.kind == Expected::Kind::moved) return wanted == usual ? ~usual & all_bits(dtype) : usual;
  if (!is_float(dtype)) return wanted ^ top_bit(dtype);
  return std::isnan(expected.exact[element]) ? 0 : usual;
}

class Comparer {
 public:
  Comparer(const std::string& name, const Tensor& got, const Expected& expected, const Tolerance& tolerance)
      : got_(got),
        expected_(expected),
        tolerance_(tolerance),
        dtype_(got.dtype()),
        width_(element_size(dtype_)),
        failure_{.tensor = name} {}

  void compare_run(Index first, Index length) {
    if (std::memcmp(&got_.bytes()[first * width_], &expected_.value.bytes()[first * width_],
                    length * width_) == 0)
      return;
    for (Index element = first; element < first + length; ++element) {
      if (got_.bits(element) != expected_.value.bits(element) && !accepts(element)) reject(element);
    }
  }

  Comparison finish(Index compared) {
    Comparison result{std::nullopt, compared, used_};
    failure_.checked = compared;
    if (failure_.wrong > 0) {
      failure_.check = unwritten_ == failure_.wrong ? Check::unwritten : Check::values;
      result.failure = std::move(failure_);
    } else if (tolerance_.relative_rms > 0 && compared >= min_rms_elements) {
      const double rms = std::sqrt(squares_ / compared);
      result.tolerance_used = std::max(used_, rms / tolerance_.relative_rms);
      if (rms > tolerance_.relative_rms) {
        failure_.check = Check::rms;
        failure_.detail =
            fmt::format("the RMS error of {} elements is {:.3g} of their magnitudes, and the bound is {:.3g}",
                        compared, rms, tolerance_.relative_rms);
        result.failure = std::move(failure_);
      }
    }
    return result;
  }

  bool accepts(Index element) {
    const Bits bits = got_.bits(element);
    if (tolerance_.bounds.empty())
      return std::ranges::binary_search(expected_.alternatives, std::pair(element, bits));
    const double got = decode(dtype_, bits);
    return is_float(dtype_) ? accepts_float(element, got) : accepts_integer(element, got);
  }

 private:
  bool accepts_integer(Index element, double got) {
    const double zero = got_.info().quantization.zero;
    const double exact = expected_.exact[element];
    const double bound = tolerance_.bounds[element];
    // Bits decide, since a double does not hold every s64.
    if (bound == 0) return got_.bits(element) == expected_.value.bits(element);
    note_error(element, std::abs(got - zero - exact) - 0.5);
    return got >= round_to(dtype_, std::rint(exact - bound) + zero) &&
           got <= round_to(dtype_, std::rint(exact + bound) + zero);
  }

  // Accepts whatever some value within the bound rounds to.
  bool accepts_float(Index element, double got) {
    const double exact = expected_.exact[element];
    const double bound = tolerance_.bounds[element];
    if (std::isinf(bound)) return true;
    if (!std::isfinite(exact)) return std::isnan(exact) ? std::isnan(got) : got == exact;
    const double smallest_normal = std::ldexp(spacing(dtype_, 0), traits(dtype_).precision - 1);
    if (got == 0 && !tolerance_.keeps_subnormals && std::abs(exact) - bound < smallest_normal) return true;

    note_error(element,
               std::abs(got - exact) - spacing(dtype_, got) * (tolerance_.rounds_to_nearest ? 0.5 : 1));
    return got >= lowest_rounding(exact - bound) && got <= -lowest_rounding(-(exact + bound));
  }

  double lowest_rounding(double value) const {
    const double nearest = round_to(dtype_, value);
    if (tolerance_.rounds_to_nearest || nearest <= value) return nearest;
    if (std::isinf(nearest)) return decode(dtype_, highest_bits(dtype_) - 1);
    return round_to(dtype_, nearest - spacing(dtype_, value));
  }

  // `excess` is the part of the error that the output's own rounding does not explain.
  void note_error(Index element, double excess) {
    if (!(excess > 0) || std::isinf(excess) || tolerance_.bounds[element] == 0) return;
    used_ = std::max(used_, excess / tolerance_.bounds[element]);
    if (tolerance_.relative_rms > 0) squares_ += std::pow(excess / expected_.magnitude[element], 2);
  }

  void reject(Index element) {
    const Bits bits = got_.bits(element);
    if (bits == element_poison(expected_, element, poison_)) ++unwritten_;
    const Dims at = unravel(element, got_.shape());
    if (!failure_.count(at)) return;
    failure_.samples.push_back({at, format_element(dtype_, bits),
                                format_element(dtype_, expected_.value.bits(element)),
                                tolerance_.bounds.empty() ? 0 : tolerance_.bounds[element]});
  }

  const Tensor& got_;
  const Expected& expected_;
  const Tolerance& tolerance_;
  DType dtype_;
  int width_;
  Bits poison_ = poison_patterns(got_.info())[1];
  Failure failure_;
  Index unwritten_ = 0;
  double used_ = 0;
  double squares_ = 0;
};

}  // namespace

Comparison compare(const std::string& name, const Tensor& got, const Expected& expected,
                   const Tolerance& tolerance, const Box& region) {
  const TensorInfo& wanted = expected.value.info();
  if (got.shape() != wanted.shape || got.dtype() != wanted.dtype) {
    return {Failure{Check::shape, name,
                    fmt::format("got {}, wanted {}", to_string(got.info()), to_string(wanted))}};
  }
  Comparer comparer(name, got, expected, tolerance);
  if (region == Box::whole(wanted.shape) && !region.empty()) {
    comparer.compare_run(0, got.size());
  } else {
    const Dims strides = dense_strides(wanted.shape);
    for_each_row(region,
                 [&](const Dims& first, Index length) { comparer.compare_run(dot(first, strides), length); });
  }
  return comparer.finish(region.volume());
}

bool accepts_element(const Tensor& got, const Expected& expected, const Tolerance& tolerance, Index element) {
  return got.bits(element) == expected.value.bits(element) ||
         Comparer("", got, expected, tolerance).accepts(element);
}

Tensor poisoned_output(const Expected& expected) {
  Tensor output(expected.value.info());
  const Bits usual = poison_patterns(output.info())[1];
  visit_width(output.dtype(), [&]<class T>(T) {
    const std::span poison = output.as<T>();
    if (expected.kind == Expected::Kind::moved) {
      const auto pattern = static_cast<T>(usual);
      std::ranges::transform(expected.value.as<T>(), poison.begin(), [=](T wanted) {
        return static_cast<T>(wanted == pattern ? ~pattern : pattern);
      });
    } else {
      for (Index i = 0; i < output.size(); ++i)
        poison[i] = static_cast<T>(element_poison(expected, i, usual));
    }
  });
  return output;
}

}  // namespace opcts::validation
