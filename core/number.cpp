#include "opcts/core/number.hpp"

#include <fmt/core.h>

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace opcts {
namespace {

std::int64_t integer_value(DType dtype, Bits bits) {
  const Bits sign = traits(dtype).is_signed ? top_bit(dtype) : 0;
  return static_cast<std::int64_t>((bits ^ sign) - sign);
}

int max_exponent(DType dtype) { return dtype == DType::f16 ? 15 : 127; }

double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<Bits>(exponent + 1023) << 52); }

// To the neighbour with an odd last bit, unless exact. Rounding that to a narrower type then rounds only
// once.
float round_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  const std::uint32_t toward_zero =
      std::bit_cast<std::uint32_t>(nearest) - (std::abs(nearest) > std::abs(value) ? 1 : 0);
  return std::bit_cast<float>(toward_zero | (nearest < value || nearest > value ? 1 : 0));
}

// Each codec converts one element of a dtype.

struct F32 {
  using Element = std::uint32_t;
  static double decode(Element bits) { return std::bit_cast<float>(bits); }
  static Element encode(double value) { return std::bit_cast<Element>(static_cast<float>(value)); }
};

struct F16 {
  using Element = std::uint16_t;
  static double decode(Element bits) {
    return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(bits));
  }
  static Element encode(double value) {
    return Eigen::numext::bit_cast<Element>(Eigen::half(round_to_odd(value)));
  }
};

struct BF16 {
  using Element = std::uint16_t;
  static double decode(Element bits) {
    return static_cast<float>(Eigen::numext::bit_cast<Eigen::bfloat16>(bits));
  }
  // Eigen::bfloat16 would flush a subnormal.
  static Element encode(double value) {
    const auto bits = std::bit_cast<std::uint32_t>(round_to_odd(value));
    return std::isnan(value) ? bits >> 16 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
};

template <class T>
struct Integer {
  using Element = std::make_unsigned_t<T>;
  static double decode(Element bits) { return static_cast<double>(static_cast<T>(bits)); }
  static Element encode(double value) {
    using Limits = std::numeric_limits<T>;
    if (value >= static_cast<double>(Limits::max())) return Limits::max();
    if (value <= static_cast<double>(Limits::min())) return Limits::min();
    return std::isnan(value) ? 0 : static_cast<T>(std::rint(value));
  }
};

template <class Use>
auto with_codec(DType dtype, Use use) {
  if (dtype == DType::f32) return use(F32());
  if (dtype == DType::f16) return use(F16());
  if (dtype == DType::bf16) return use(BF16());
  return visit_width(dtype, [&]<class T>(T) {
    return traits(dtype).is_signed ? use(Integer<std::make_signed_t<T>>()) : use(Integer<T>());
  });
}

}  // namespace

double decode(DType dtype, Bits bits) {
  return with_codec(dtype, [=](auto codec) { return codec.decode(bits); });
}

Bits encode(DType dtype, double value) {
  return with_codec(dtype, [=](auto codec) { return Bits{codec.encode(value)}; });
}

double round_to(DType dtype, double value) {
  return with_codec(dtype, [=](auto codec) { return codec.decode(codec.encode(value)); });
}

void decode_all(DType dtype, std::span<const std::byte> elements, std::span<double> values) {
  with_codec(dtype, [=]<class Codec>(Codec) {
    const auto* first = reinterpret_cast<const typename Codec::Element*>(elements.data());
    std::transform(first, first + values.size(), values.begin(),
                   [](auto bits) { return Codec::decode(bits); });
  });
}

void encode_all(DType dtype, std::span<const double> values, std::span<std::byte> elements) {
  with_codec(dtype, [=]<class Codec>(Codec) {
    auto* first = reinterpret_cast<typename Codec::Element*>(elements.data());
    std::ranges::transform(values, first, [](double value) { return Codec::encode(value); });
  });
}

double spacing(DType dtype, double value) {
  if (!is_float(dtype)) return 1;
  const int exponent = static_cast<int>((std::bit_cast<Bits>(value) >> 52) & 0x7ff) - 1023;
  const int limit = max_exponent(dtype);
  return power_of_two(std::clamp(exponent, 1 - limit, limit) - traits(dtype).precision + 1);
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
