#include "opcts/datasets/number_fills.hpp"

#include <array>
#include <cmath>

#include "opcts/datasets/patterns.hpp"

namespace opcts::datasets {
namespace {

constexpr std::array landmarks{100.0, 1.0,   3.0,  6.0,  2.5,  0.5,  1.0001, 0.9999, 1e-4,
                               9.0,   11.09, 17.0, 44.5, 87.2, 88.7, 89.0,   103.0};

Tensor integers_of_every_length(const TensorInfo& info, Random& random) {
  const DType dtype = info.dtype;
  const Bits sign = traits(dtype).is_signed ? top_bit(dtype) : 0;
  Tensor tensor = pattern_fill(info, "distinct", random);
  for (Index i = 0; i < tensor.size(); ++i) {
    const auto number = static_cast<std::int64_t>((tensor.bits(i) ^ sign) - sign);
    tensor.set_bits(i, number >> random.below(8 * element_size(dtype) - 2));
  }
  return tensor;
}

Tensor sweep(const TensorInfo& info, Random& random) {
  // 2^64 over the golden ratio, made odd so that it reaches every pattern.
  const Bits step = (0x9e3779b97f4a7c15 >> (64 - 8 * element_size(info.dtype))) | 1;
  const Bits start = random.bits();
  Tensor tensor(info);
  for (Index i = 0; i < tensor.size(); ++i) tensor.set_bits(i, start + step * i);
  return tensor;
}

}  // namespace

double sized(int least, int most, Random& random) {
  const Bits bits = random.bits();
  const int exponent = least + static_cast<int>((bits & 0xffff) * (most - least) >> 16);
  return std::ldexp(1 + static_cast<double>(bits >> 16) * 0x1p-48, exponent);
}

Tensor number_fill(const TensorInfo& info, std::string_view fill, Random& random) {
  if (fill == "sweep") return sweep(info, random);
  if (fill == "real") {
    if (!is_float(info.dtype)) return integers_of_every_length(info, random);
    return drawn_tensor(info, [&](Index) { return with_random_sign(sized(-4, 4, random), random); });
  }
  Tensor tensor = pattern_fill(info, fill, random);
  if (!is_float(info.dtype)) return tensor;
  for (Index i = random.below(4); i < tensor.size(); i += 1 + random.below(7))
    tensor.set_bits(i, encode(info.dtype, with_random_sign(random.pick(landmarks), random)));
  return tensor;
}

}  // namespace opcts::datasets
