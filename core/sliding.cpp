#include "opcts/core/sliding.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace opcts {
namespace {

const std::vector<Key>& sliding_keys() {
  static const std::vector<Key> keys{
      integer_key("kernel", 2, 1, "", "the window's height and width"),
      integer_key("stride", 2, 1, "1", "the step between windows: height, width"),
      integer_key("pad", 4, 0, "0", "top, left, bottom, right"),
      integer_key("dilation", 2, 1, "1", "the step between taps: height, width"),
  };
  return keys;
}

Index modulo(Index number, Index divisor) { return (number % divisor + divisor) % divisor; }

// By Euclid's algorithm. The two have no common factor.
Index inverse_modulo(Index number, Index divisor) {
  Index inverse = 1;
  Index next = 0;
  for (Index a = number, b = divisor; b != 0; a = std::exchange(b, a % b))
    inverse = std::exchange(next, inverse - a / b * next);
  return modulo(inverse, divisor);
}

}  // namespace

Index SlidingAxis::positions(Index extent, bool ceil) const {
  const Index slack = extent + before + after - span();
  // Rounding up admits one window that overhangs by less than a stride.
  const Index rounded = slack + (ceil ? stride - 1 : 0);
  Index count = rounded < 0 ? 0 : rounded / stride + 1;
  if (ceil && count > 0 && tap_position(count - 1, 0) >= extent) --count;
  require(count >= 1, rules::window_fits, "it spans {} of {} + {} + {}", span(), before, extent, after);
  return count;
}

Index SlidingAxis::covered_extent(Index windows) const {
  return checked_add(checked_mul(windows - 1, stride), span() - before - after);
}

Reads SlidingAxis::window_reads(Index window, Index extent, Index valid_begin, Index valid_end) const {
  const Index start = tap_position(window, 0);
  if (start >= extent) return Reads::nothing;
  const Index first = start < 0 ? ceil_div(-start, dilation) : 0;
  const Index last = std::min(kernel - 1, (extent - 1 - start) / dilation);
  if (first > last) return Reads::nothing;
  return reads_if(tap_position(window, first) >= valid_begin && tap_position(window, last) < valid_end);
}

Reads SlidingAxis::covering_windows(Index position, Index windows, Index valid_begin, Index valid_end) const {
  // They solve window · stride + tap · dilation = offset, so they lie one period apart.
  const Index offset = position + before;
  const Index common = std::gcd(stride, dilation);
  if (offset < 0 || offset % common != 0) return Reads::nothing;
  const Index period = dilation / common;
  const Index phase = offset / common % period * inverse_modulo(stride / common, period);
  const Index lowest = offset < span() ? 0 : (offset - span()) / stride + 1;
  const Index highest = std::min(offset / stride, windows - 1);
  const Index first = lowest + modulo(phase - lowest, period);
  const Index last = highest - modulo(highest - phase, period);
  return first > last ? Reads::nothing : reads_if(first >= valid_begin && last < valid_end);
}

Sliding Sliding::from(const Case& test) {
  const auto pair = [&](std::string_view key) {
    return test.contract().find_key(key) >= 0 ? test.size2(key) : Size2{1, 1};
  };
  return {pair("kernel"), pair("stride"), test.border("pad"), pair("dilation")};
}

std::vector<Key> Sliding::keys(std::initializer_list<std::string_view> wanted, std::vector<Key> further) {
  std::vector<Key> all;
  for (const std::string_view name : wanted)
    all.push_back(*std::ranges::find(sliding_keys(), name, &Key::name));
  std::ranges::move(further, std::back_inserter(all));
  return all;
}

Index Sliding::most_covering_taps() const {
  // Taps that reach one position lie stride / gcd(stride, dilation) apart.
  const auto along_axis = [](const SlidingAxis& axis) {
    return ceil_div(axis.kernel, axis.stride / std::gcd(axis.stride, axis.dilation));
  };
  return along_axis(rows()) * along_axis(columns());
}

void Sliding::validate() const {
  const std::vector<Key>& key = sliding_keys();
  for (const SlidingAxis& axis : {rows(), columns()}) {
    key[0].require_in_range(axis.kernel);
    key[1].require_in_range(axis.stride);
    key[2].require_in_range(axis.before);
    key[2].require_in_range(axis.after);
    key[3].require_in_range(axis.dilation);
  }
}

}  // namespace opcts
