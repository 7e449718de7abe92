#include "opcts/core/number.hpp"

#include <fmt/core.h>

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cmath>

namespace opcts {
namespace {

std::int64_t integer_value(DType dtype, Bits bits) {
  const Bits sign = traits(dtype).is_signed ? top_bit(dtype) : 0;
  return static_cast<std::int64_t>((bits ^ sign) - sign);
}

int max_exponent(DType dtype) { return dtype == DType::f16 ? 15 : 127; }

double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<Bits>(exponent + 1023) << 52); }

}  // namespace

double decode(DType dtype, Bits bits) {
  const auto narrow = static_cast<std::uint16_t>(bits);
  if (dtype == DType::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (dtype == DType::f16) return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(narrow));
  if (dtype == DType::bf16) return static_cast<float>(Eigen::numext::bit_cast<Eigen::bfloat16>(narrow));
  return static_cast<double>(integer_value(dtype, bits));
}

double spacing(DType dtype, double value) {
  if (!is_float(dtype)) return 1;
  const int exponent = static_cast<int>((std::bit_cast<Bits>(value) >> 52) & 0x7ff) - 1023;
  const int limit = max_exponent(dtype);
  return power_of_two(std::clamp(exponent, 1 - limit, limit) - traits(dtype).precision + 1);
}

double round_to(DType dtype, double value) {
  if (dtype == DType::f32) return static_cast<float>(value);
  if (!is_float(dtype)) {
    if (std::isnan(value)) return 0;
    return std::clamp(std::rint(value), decode(dtype, lowest_bits(dtype)),
                      decode(dtype, highest_bits(dtype)));
  }
  // Eigen converts from float, which would round twice.
  const double step = spacing(dtype, value);
  const double rounded = std::rint(value / step) * step;
  return std::abs(rounded) >= power_of_two(max_exponent(dtype) + 1) ? std::copysign(INFINITY, value)
                                                                    : rounded;
}

Bits encode(DType dtype, double value) {
  const double rounded = round_to(dtype, value);
  const auto single = static_cast<float>(rounded);
  if (dtype == DType::f32) return std::bit_cast<std::uint32_t>(single);
  if (dtype == DType::f16) return Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(single));
  // Exact by now; Eigen::bfloat16 would flush a subnormal.
  if (dtype == DType::bf16) return std::bit_cast<std::uint32_t>(single) >> 16;
  if (rounded >= 0x1p63) return highest_bits(dtype);
  return static_cast<Bits>(static_cast<std::int64_t>(rounded)) & all_bits(dtype);
}

Bits highest_bits(DType dtype) {
  if (!traits(dtype).is_signed) return all_bits(dtype);
  const Bits fraction = is_float(dtype) ? (Bits{1} << (traits(dtype).precision - 1)) - 1 : 0;
  return top_bit(dtype) - 1 - fraction;
}

Bits lowest_bits(DType dtype) {
  if (is_float(dtype)) return top_bit(dtype) | highest_bits(dtype);
  return traits(dtype).is_signed ? top_bit(dtype) : 0;
}

std::string format_element(DType dtype, Bits bits) {
  if (!is_float(dtype)) return std::to_string(integer_value(dtype, bits));
  return fmt::format("{} (0x{:0{}x})", static_cast<float>(decode(dtype, bits)), bits,
                     2 * element_size(dtype));
}

}  // namespace opcts
