#include "opcts/datasets/patterns.hpp"

#include <algorithm>

#include "opcts/core/errors.hpp"
#include "opcts/core/number.hpp"
#include "opcts/core/poison.hpp"

namespace opcts::datasets {
namespace {

// Walks through every pattern of T in a scrambled order, and then in another.
template <class T>
void fill_distinct(std::span<T> elements, const TensorInfo& info, Random& random) {
  constexpr int half_width = 4 * sizeof(T);
  const auto [input_poison, output_poison] = poison_patterns(info);
  const Bits zero = info.zero_bits();
  const Bits exponent_mask = is_float(info.dtype) ? highest_bits(info.dtype) : 0;
  for (auto next = elements.begin(); next != elements.end();) {
    const Bits start = random.bits();
    const Bits step = random.bits() | 1;
    const Bits mixer = random.bits() | 1;
    T counter = 0;
    do {
      // Each step is a bijection.
      auto pattern = static_cast<T>(start + step * counter);
      pattern = static_cast<T>((pattern ^ (pattern >> half_width)) * mixer);
      pattern ^= pattern >> half_width;
      const Bits exponent = pattern & exponent_mask;
      const bool is_normal = exponent_mask == 0 || (exponent != 0 && exponent != exponent_mask);
      if (is_normal && pattern != zero && pattern != input_poison && pattern != output_poison)
        *next++ = pattern;
    } while (++counter != 0 && next != elements.end());
  }
}

std::vector<Bits> special_patterns(DType dtype) {
  const Bits high = highest_bits(dtype);
  const Bits sign = top_bit(dtype);
  if (!is_float(dtype)) return {0, 1, all_bits(dtype), sign, sign - 1, lowest_bits(dtype), high};
  const Bits quiet = Bits{1} << (traits(dtype).precision - 2);
  return {0,
          sign,
          1,
          sign | 1,
          2 * quiet - 1,
          sign | quiet,
          high - 1,
          sign | (high - 1),
          high,
          sign | high,
          sign | high,
          high | quiet | 5,
          high | 1,
          sign | high | quiet};
}

std::vector<Bits> tie_patterns(DType dtype) {
  if (is_float(dtype)) return {0, top_bit(dtype), encode(dtype, -1)};
  return {lowest_bits(dtype), lowest_bits(dtype) + 1, lowest_bits(dtype) + 2};
}

// Replaces one element in `period`, on average.
void sprinkle(Tensor& tensor, std::vector<Bits> patterns, Index period, Random& random) {
  for (const Bits poison : poison_patterns(tensor.info())) std::erase(patterns, poison);
  const Bits choices = patterns.size() * period;
  Bits draws = 0;
  for (Index i = 0; i < tensor.size(); ++i, draws >>= 16) {
    if (i % 4 == 0) draws = random.bits();
    if (const Bits choice = (draws & 0xffff) * choices >> 16; choice < patterns.size())
      tensor.set_bits(i, patterns[choice]);
  }
}

template <class Change>
void change_each(Tensor& tensor, Change change) {
  for (Index i = 0; i < tensor.size(); ++i) tensor.set_bits(i, change(tensor.bits(i)));
}

}  // namespace

Tensor pattern_fill(const TensorInfo& info, std::string_view fill, Random& random) {
  Tensor tensor(info);
  const DType dtype = info.dtype;
  const Bits sign = top_bit(dtype);
  visit_width(dtype, [&]<class T>(T) { fill_distinct(tensor.as<T>(), info, random); });
  if (fill == "special") {
    sprinkle(tensor, special_patterns(dtype), 2, random);
  } else if (fill == "ties") {
    sprinkle(tensor, tie_patterns(dtype), 1, random);
  } else if (fill == "lowest") {
    sprinkle(tensor, {lowest_bits(dtype)}, 1, random);
  } else if (fill == "negative") {
    change_each(tensor, [&](Bits bits) { return traits(dtype).is_signed ? bits | sign : bits & ~sign; });
  } else if (fill == "nan") {
    // The poisons have this bit of the payload set.
    change_each(tensor, [&](Bits bits) { return (bits | highest_bits(dtype) | 1) & ~Bits{4}; });
  } else if (fill != "distinct") {
    refuse("fill={} is no pattern fill", fill);
  }
  return tensor;
}

}  // namespace opcts::datasets
