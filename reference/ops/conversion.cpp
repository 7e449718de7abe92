#include "opcts/reference/ops/conversion.hpp"

#include <algorithm>

#include "opcts/core/power_of_two.hpp"
#include "opcts/reference/broadcasting.hpp"
#include "opcts/reference/formula.hpp"
#include "opcts/reference/integers.hpp"
#include "opcts/reference/reference.hpp"

namespace opcts::reference {
namespace {

// Rounded to odd where a double is too short, so that rounding it again gives the nearest float.
double as_double(std::int64_t number) {
  constexpr Bits dropped = (1 << 11) - 1;
  Bits size = number < 0 ? negated(number) : number;
  if (size >> 53 != 0 && (size & dropped) != 0) size = (size & ~dropped) | (dropped + 1);
  return number < 0 ? -static_cast<double>(size) : static_cast<double>(size);
}

Bounded as_float(const Arithmetic& arithmetic, const Tensor& input, Index i) {
  return is_float(input.dtype()) ? element(arithmetic, input, i)
                                 : arithmetic.constant(as_double(integer_at(input, i)));
}

// ONNX defines no result for a float past the range.
Bounded truncated(const Arithmetic& arithmetic, double number, DType to) {
  const double whole = std::trunc(number);
  const double nearest = round_to(to, whole);
  return nearest == whole && whole != 0x1p63 ? Bounded{whole, 0, 0, &arithmetic} : arithmetic.open(nearest);
}

Tensor exact_cast(const Tensor& input, const Cast& params, const TensorInfo& info) {
  const std::int64_t low = integer_of(params.to, lowest_bits(params.to));
  const std::int64_t high = integer_of(params.to, highest_bits(params.to));
  Tensor output(info);
  for (Index i = 0; i < input.size(); ++i) {
    if (is_float(input.dtype())) {
      output.set_bits(i, encode(params.to, std::trunc(decode(input.dtype(), input.bits(i)))));
    } else {
      const std::int64_t number = integer_at(input, i);
      output.set_bits(i, params.saturate ? std::clamp(number, low, high) : number);
    }
  }
  return output;
}

Expected expect_cast(const Tensor& input, const Cast& params) {
  const TensorInfo info = params.output(input.info());
  if (!is_float(params.to) && (params.saturate || !is_float(input.dtype())))
    return {exact_cast(input, params, info)};
  return expect_formula(info, [input, to = params.to](const Arithmetic& arithmetic, FormulaResults& results) {
    for (Index i = 0; i < input.size(); ++i) {
      results.set(i, is_float(to) ? as_float(arithmetic, input, i)
                                  : truncated(arithmetic, decode(input.dtype(), input.bits(i)), to));
    }
  });
}

Bounded quantized(const Bounded& x, const Bounded& scale, double zero, DType to) {
  const Arithmetic& arithmetic = *x.arithmetic;
  // Dividing by a power of two is exact, so that ties show which way they are rounded.
  const bool is_exact = scale.total_error() == 0 && is_power_of_two(scale.value) && scale.value >= 0x1p-126 &&
                        scale.value < 0x1p125;
  const Bounded steps = is_exact ? x * (1 / scale.value) : quotient(x, scale);
  if (std::isnan(steps.value)) return arithmetic.open(zero);
  const Bounded low = arithmetic.constant(decode(to, lowest_bits(to)) - zero);
  const Bounded high = arithmetic.constant(decode(to, highest_bits(to)) - zero);
  const Bounded whole = round_even(min(max(steps, low), high));
  return whole.around(whole.value + zero);
}

Expected expect_linear(const Tensor& input, const Tensor& scale, const Tensor* zero_point,
                       const LinearQuantization& params) {
  const TensorInfo info = params.output(input.info());
  const std::vector<TensorInfo> wanted = params.inputs(input.info());
  const Tensor zeros = zero_point != nullptr ? *zero_point : Tensor(wanted[2]);
  if (scale.info() != wanted[1] || zeros.info() != wanted[2])
    refuse("the scale must be {} and the zero point {}", to_string(wanted[1]), to_string(wanted[2]));
  return expect_formula(info, [=](const Arithmetic& arithmetic, FormulaResults& results) {
    for_each_broadcast(info.shape, std::array{params.spread(info.shape)}, [&](Index i, const auto& at) {
      const Bounded step = element(arithmetic, scale, at[0]);
      const std::int64_t zero = integer_at(zeros, at[0]);
      results.set(
          i, is_float(info.dtype)
                 ? arithmetic.constant(static_cast<double>(integer_at(input, i) - zero)) * step
                 : quantized(element(arithmetic, input, i), step, static_cast<double>(zero), info.dtype));
    });
  });
}

}  // namespace

Tensor cast(const Tensor& input, const Cast& params) { return expect_cast(input, params).value; }

Tensor quantize(const Tensor& input, const Tensor& scale, const Tensor* zero_point,
                const LinearQuantization& params) {
  require_dtype(input.dtype(), float_dtypes());
  return expect_linear(input, scale, zero_point, params).value;
}

Tensor dequantize(const Tensor& input, const Tensor& scale, const Tensor* zero_point,
                  const LinearQuantization& params) {
  require_dtype(params.to, float_dtypes());
  return expect_linear(input, scale, zero_point, params).value;
}

void add_conversion(Registry<Reference>& registry) {
  registry.add("cast", [](const Case& test, std::span<const Tensor> inputs) {
    return only(expect_cast(inputs[0], Cast::from(test)));
  });
  for (const char* op : {"quantize", "dequantize"}) {
    registry.add(op, [](const Case& test, std::span<const Tensor> inputs) {
      return only(expect_linear(inputs[0], inputs[1], inputs.size() > 2 ? &inputs[2] : nullptr,
                                LinearQuantization::from(test)));
    });
  }
}

}  // namespace opcts::reference
