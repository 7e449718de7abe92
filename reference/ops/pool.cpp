#include "opcts/reference/ops/pool.hpp"

#include <algorithm>

#include "opcts/reference/order.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/separable.hpp"

namespace opcts::reference {
namespace {

// A window is a product of one range on each axis, and so is its divisor. Sums come first and are divided
// once, so that a sum that is exact stays so.
Numbers means(const Numbers& numbers, const TensorInfo& input, const AvgPool& params) {
  const Dims shape = params.output(input).shape;
  if (shape.product() == 0) return {};
  std::vector<AxisFilter> sums;
  std::vector<AxisFilter> counts;
  int axis = first_spatial_axis(input);
  for (const SlidingAxis& window : params.windows) {
    const Index extent = input.shape[axis];
    sums.push_back({axis});
    counts.push_back({axis});
    for (Index position = 0; position < shape[axis]; ++position) {
      std::vector<Tap>& taps = sums.back().taps.emplace_back();
      double count = 0;
      for (Index tap = 0, source = position * window.stride - window.before; tap < window.kernel;
           ++tap, source += window.dilation) {
        const bool is_inside = source >= 0 && source < extent;
        if (is_inside) taps.push_back({source, 1});
        if (is_inside || (params.count_pad && source < extent + window.after)) ++count;
      }
      counts.back().taps.push_back({{0, count}});
    }
    ++axis;
  }
  Dims channels = shape;
  for (const AxisFilter& filter : counts) channels[filter.axis] = 1;
  const Numbers divisors = filtered(Numbers(channels.product(), 1), channels, counts);
  Numbers result = filtered(numbers, input.shape, sums);
  for (std::size_t i = 0; i < result.size(); ++i) result[i] /= divisors[i];
  return result;
}

std::vector<Expected> expect_means(const Case& test, std::span<const Tensor> inputs) {
  const AvgPool params = AvgPool::from(test);
  const TensorInfo& input = inputs[0].info();
  const auto mean = [&](std::span<const Numbers> numbers) { return means(numbers[0], input, params); };
  Expected expected = expect_sums(params.output(input), inputs, mean, params.most_taps(input), false);
  expected.further_roundings = Expected::roundings_in_division;
  return only(std::move(expected));
}

// With no index to report, a reduction in any order is right: either zero, and any of the channel's NaNs.
Expected expect_maxima(const Tensor& input) {
  const TensorInfo info = AvgPool::global(input.info()).output(input.info());
  Expected expected{Tensor(info)};
  if (input.size() == 0) return expected;
  const Index count = input.size() / info.elements();
  const Index step = first_spatial_axis(info) == 1 ? info.shape[3] : 1;
  const Order order(input.dtype());
  std::vector<Bits> equals;
  for (Index channel = 0; channel < info.elements(); ++channel) {
    const Index first = channel / step * count * step + channel % step;
    equals = {input.bits(first)};
    std::int64_t best = order.rank(equals[0]);
    for (Index i = 1; i < count; ++i) {
      const Bits bits = input.bits(first + i * step);
      const std::int64_t rank = order.rank(bits);
      if (rank > best) equals.clear();
      if (rank > best || (rank == best && bits != equals[0])) equals.push_back(bits);
      best = std::max(best, rank);
    }
    expected.value.set_bits(channel, equals[0]);
    std::sort(equals.begin() + 1, equals.end());
    equals.erase(std::unique(equals.begin(), equals.end()), equals.end());
    for (const Bits other : std::span(equals).subspan(1)) expected.alternatives.emplace_back(channel, other);
  }
  return expected;
}

}  // namespace

Tensor avg_pool(const Tensor& input, const AvgPool& params) {
  require_dtype(input.dtype(), float_dtypes());
  return rounded(params.output(input.info()), means(numbers_of(input), input.info(), params));
}

Tensor global_avg_pool(const Tensor& input) { return avg_pool(input, AvgPool::global(input.info())); }

Tensor global_max_pool(const Tensor& input) { return expect_maxima(input).value; }

void add_pool(Registry<Reference>& registry) {
  registry.add("avg_pool", expect_means);
  registry.add("global_avg_pool", expect_means);
  registry.add("global_max_pool",
               [](const Case&, std::span<const Tensor> inputs) { return only(expect_maxima(inputs[0])); });
}

}  // namespace opcts::reference
