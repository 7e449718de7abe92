#include "opcts/datasets/sum_fills.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "opcts/core/number.hpp"

namespace opcts::datasets {
namespace {

// The standard deviation that quantized results aim at, in steps: 8 bits hold three of them on either side.
constexpr double quantized_spread = 36;

// One tap of each class of taps that can meet: they lie `period` apart.
Index random_tap(const SlidingAxis& axis, Index first, Index period, Random& random) {
  return first + period * random.below(ceil_div(axis.kernel - first, period));
}

}  // namespace

SumFill::SumFill(const FillRequest& request, Index terms, double multiplier)
    : fill_(request.fill),
      random_(request.random),
      terms_(is_impulse() ? 1 : std::max<Index>(terms, 1)),
      multiplier_(multiplier) {}

Tensor SumFill::factor(const TensorInfo& info) {
  const double spread_per_term = 1 / std::sqrt(terms_);
  if (is_quantized(info.dtype)) {
    const double root_mean_square = std::sqrt(quantized_spread / multiplier_ * spread_per_term);
    const double peak = root_mean_square * (fill_ == "exact" ? 1.3 : 1.7);
    const auto most = static_cast<Index>(std::clamp(peak, 1.0, 255.0));
    return integers(info, fill_ == "exact" ? (most + 1) / 2 : 1, most);
  }
  if (fill_ != "exact") return full_mantissas(info, false);
  // Small enough that most sums are exact in the dtype as well, where one term more or less then shows.
  const double room = std::sqrt(std::ldexp(spread_per_term, traits(info.dtype).precision));
  const double summable = std::sqrt(0x1p23 / terms_);
  return integers(info, 1, static_cast<Index>(std::clamp(std::min(room, summable), 1.0, 15.0)));
}

Tensor SumFill::first_factor(const TensorInfo& info) {
  if (fill_ == "subnormal") return full_mantissas(info, true);
  Tensor tensor = factor(info);
  if (fill_ != "nonfinite" || tensor.size() == 0) return tensor;
  // Few enough that most sums stay finite.
  const Bits infinity = highest_bits(info.dtype);
  const std::array patterns{infinity, lowest_bits(info.dtype),
                            infinity | Bits{1} << (traits(info.dtype).precision - 2)};
  for (Index left = ceil_div(tensor.size(), 4 * terms_); left > 0; --left) {
    const Index element = random_.below(tensor.size());
    tensor.set_bits(element, random_.pick(patterns));
  }
  return tensor;
}

Tensor SumFill::bias(const TensorInfo& info) {
  if (is_float(info.dtype)) return fill_ == "subnormal" ? full_mantissas(info, true) : factor(info);
  return integers(info, 1, static_cast<Index>(std::clamp(quantized_spread / multiplier_, 1.0, 0x1p30)));
}

// Of either sign, around the zero point. What would leave the range is folded back into it.
Tensor SumFill::integers(const TensorInfo& info, Index least, Index most) {
  const double zero = info.quantization.zero;
  const double low = decode(info.dtype, lowest_bits(info.dtype));
  const double high = decode(info.dtype, highest_bits(info.dtype));
  const auto pattern_of = [&](Index choice) {
    const Index size = least + choice / 2;
    const auto offset = static_cast<double>(choice % 2 == 0 ? size : -size);
    const bool fits = zero + offset >= low && zero + offset <= high;
    return encode(info.dtype, fits ? zero + offset : zero - offset);
  };
  Tensor tensor(info);
  const Index choices = 2 * (most - least + 1);
  if (choices > tensor.size()) {
    for (Index i = 0; i < tensor.size(); ++i) tensor.set_bits(i, pattern_of(random_.below(choices)));
    return tensor;
  }
  std::vector<Bits> patterns(choices);
  for (Index choice = 0; choice < choices; ++choice) patterns[choice] = pattern_of(choice);
  Bits draws = 0;
  for (Index i = 0; i < tensor.size(); ++i, draws >>= 16) {
    if (i % 4 == 0) draws = random_.bits();
    tensor.set_bits(i, patterns[(draws & 0xffff) * choices >> 16]);
  }
  return tensor;
}

// Of either sign, with sizes from 1/4 to 4 unless subnormal.
Tensor SumFill::full_mantissas(const TensorInfo& info, bool subnormal) {
  const int fraction_bits = traits(info.dtype).precision - 1;
  const Bits fraction = (Bits{1} << fraction_bits) - 1;
  const Bits varying = top_bit(info.dtype) | fraction | (subnormal ? 0 : Bits{3} << fraction_bits);
  const Bits smallest = subnormal ? 0 : encode(info.dtype, 0.25);
  Tensor tensor(info);
  Bits draws = 0;
  for (Index i = 0; i < tensor.size(); ++i, draws >>= 32) {
    if (i % 2 == 0) draws = random_.bits();
    tensor.set_bits(i, (draws & varying) + smallest);
  }
  return tensor;
}

std::vector<Size2> taps_that_never_meet(const Sliding& sliding, Random& random) {
  const Size2 period{sliding.stride.h / std::gcd(sliding.stride.h, sliding.dilation.h),
                     sliding.stride.w / std::gcd(sliding.stride.w, sliding.dilation.w)};
  std::vector<Size2> taps;
  for (Index ky = 0; ky < std::min(period.h, sliding.kernel.h); ++ky) {
    for (Index kx = 0; kx < std::min(period.w, sliding.kernel.w); ++kx) {
      taps.push_back({random_tap(sliding.rows(), ky, period.h, random),
                      random_tap(sliding.columns(), kx, period.w, random)});
    }
  }
  return taps;
}

}  // namespace opcts::datasets
