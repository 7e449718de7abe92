#include "opcts/runner/repro/accepted.hpp"

#include "opcts/core/number.hpp"
#include "opcts/validation/compare.hpp"

namespace opcts::runner {
namespace {

// place() in the generated program does the same.
Bits place_of(DType dtype, Bits bits) {
  if (is_float(dtype) && (bits & top_bit(dtype)) != 0) return ~bits & all_bits(dtype);
  return is_float(dtype) ? bits | top_bit(dtype) : bits;
}

Bits pattern_at(DType dtype, Bits place) {
  place &= all_bits(dtype);
  if (!is_float(dtype)) return place;
  return (place & top_bit(dtype)) != 0 ? place ^ top_bit(dtype) : ~place & all_bits(dtype);
}

/// How many steps in a row `accepts`, which takes 0, up to `limit`.
template <class Accepts>
Bits reach(Bits limit, const Accepts& accepts) {
  Bits good = 0;
  Bits bad = 1;
  for (; bad <= limit && accepts(bad); bad *= 2) good = bad;
  for (bad = std::min(bad, limit + 1); bad - good > 1;) {
    const Bits middle = good + (bad - good) / 2;
    (accepts(middle) ? good : bad) = middle;
  }
  return good;
}

}  // namespace

std::pair<Bits, Bits> any_value(DType dtype) {
  return {pattern_at(dtype, 0), pattern_at(dtype, all_bits(dtype))};
}

Accepted accepted_values(const Expected& expected, const validation::Tolerance& tolerance) {
  Accepted accepted{expected.value, expected.value, expected.alternatives};
  if (tolerance.bounds.empty()) return accepted;
  accepted.others.clear();
  const DType dtype = expected.value.dtype();
  Tensor trial = expected.value;
  for (Index element = 0; element < trial.size(); ++element) {
    const auto takes = [&](Bits bits) {
      trial.set_bits(element, bits);
      return validation::accepts_element(trial, expected, tolerance, element);
    };
    const Bits centre = place_of(dtype, expected.value.bits(element));
    const Bits up =
        reach(top_bit(dtype), [&](Bits steps) { return takes(pattern_at(dtype, centre + steps)); });
    const Bits down = reach(all_bits(dtype) - std::max(up, top_bit(dtype)),
                            [&](Bits steps) { return takes(pattern_at(dtype, centre - steps)); });
    accepted.high.set_bits(element, pattern_at(dtype, centre + up));
    accepted.low.set_bits(element, pattern_at(dtype, centre - down));
    if (tolerance.keeps_subnormals || !is_float(dtype)) continue;
    for (const Bits zero : {Bits{0}, top_bit(dtype)}) {
      const bool is_in_range = ((place_of(dtype, zero) - centre + down) & all_bits(dtype)) <= up + down;
      if (!is_in_range && takes(zero)) accepted.others.emplace_back(element, zero);
    }
  }
  return accepted;
}

}  // namespace opcts::runner
