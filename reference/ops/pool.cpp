#include "opcts/reference/ops/pool.hpp"

#include <algorithm>

#include "opcts/reference/order.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/separable.hpp"

namespace opcts::reference {
namespace {

// A window is a product of one range on each axis, and so is its divisor. Sums come first and are divided
// once, so that a sum that is exact stays so.
Expected expect_means(const Tensor& input, const AvgPool& params) {
  require_dtype(input.dtype(), float_dtypes());
  const TensorInfo output = params.output(input.info());
  if (output.elements() == 0) return {Tensor(output)};
  std::vector<AxisFilter> windows;
  std::vector<AxisFilter> counts;
  Dims channels = output.shape;
  int axis = first_spatial_axis(output);
  for (const SlidingAxis& window : params.windows) {
    const Index extent = input.shape()[axis];
    windows.push_back({axis});
    counts.push_back({axis});
    for (Index position = 0; position < output.shape[axis]; ++position) {
      const auto taps_before = [&](Index end) {
        const Index distance = std::max<Index>(end - window.tap_position(position, 0), 0);
        return std::min(ceil_div(distance, window.dilation), window.kernel);
      };
      const Index inside = taps_before(extent) - taps_before(0);
      const Index counted = params.count_pad ? taps_before(extent + window.after) : inside;
      windows.back().combs.push_back(
          {window.tap_position(position, taps_before(0)), inside, window.dilation});
      counts.back().taps.push_back({{0, static_cast<double>(counted)}});
    }
    channels[axis++] = 1;
  }
  const auto sums = [&](std::span<const Numbers> numbers) {
    return filtered(numbers[0], input.shape(), windows);
  };
  Expected expected = expect_sums(output, std::span(&input, 1), sums, params.most_taps(input.info()), false);
  divide_sums(expected, filtered(Numbers(channels.product(), 1), channels, counts));
  return expected;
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

Tensor avg_pool(const Tensor& input, const AvgPool& params) { return expect_means(input, params).value; }

Tensor global_avg_pool(const Tensor& input) { return avg_pool(input, AvgPool::global(input.info())); }

Tensor global_max_pool(const Tensor& input) { return expect_maxima(input).value; }

void add_pool(Registry<Reference>& registry) {
  for (const char* op : {"avg_pool", "global_avg_pool"}) {
    registry.add(op, [](const Case& test, std::span<const Tensor> inputs) {
      return only(expect_means(inputs[0], AvgPool::from(test)));
    });
  }
  registry.add("global_max_pool",
               [](const Case&, std::span<const Tensor> inputs) { return only(expect_maxima(inputs[0])); });
}

}  // namespace opcts::reference
