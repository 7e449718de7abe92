#include "opcts/reference/ops/max_pool.hpp"

#include "opcts/reference/order.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/windows.hpp"

namespace opcts::reference {

Pooled max_pool(const Tensor& input, const MaxPool& params) {
  const TensorInfo info = params.output(input.info());
  Pooled pooled{Tensor(info), Tensor(indices_for(info))};
  const Image image = input.info().image();
  const Dims counted = index_strides(params.index, input.info());
  const Order order(input.dtype());
  auto indices = nchw(pooled.indices.as<std::uint32_t>().data(), info);
  visit_width(input.dtype(), [&]<class T>(T) {
    const auto pixels = nchw(input.as<T>().data(), input.info());
    auto maxima = nchw(pooled.output.as<T>().data(), info);
    for_each_element(info, [&](Index n, Index c, Index window_y, Index window_x) {
      std::int64_t best_rank = 0;
      Size2 best{-1, -1};
      for_each_tap(params.sliding, window_y, window_x, image, [&](Index, Index, Index y, Index x) {
        const std::int64_t rank = order.rank(pixels(n, c, y, x));
        const bool wins = best.h < 0 || rank > best_rank;
        best = {wins ? y : best.h, wins ? x : best.w};
        best_rank = wins ? rank : best_rank;
      });
      maxima(n, c, window_y, window_x) = pixels(n, c, best.h, best.w);
      indices(n, c, window_y, window_x) =
          n * counted[0] + c * counted[1] + best.h * counted[2] + best.w * counted[3];
    });
  });
  return pooled;
}

void add_max_pool(Registry<Reference>& registry) {
  registry.add("max_pool", [](const Case& test, std::span<const Tensor> inputs) {
    Pooled pooled = max_pool(inputs[0], MaxPool::from(test));
    return moved(std::move(pooled.output), std::move(pooled.indices));
  });
}

}  // namespace opcts::reference
