#include "opcts/reference/ops/max_pool.hpp"

#include "opcts/reference/order.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/wide_vectors.hpp"
#include "opcts/reference/windows.hpp"

namespace opcts::reference {

namespace {

// Both layouts are images of [H, W, lanes]: a plane has one lane, and an nhwc image one for each channel.
template <class T>
OPCTS_WIDE_VECTORS void pool(const Tensor& input, const MaxPool& params, Pooled& pooled) {
  using Rank = std::make_signed_t<T>;
  const Image in = input.info().image();
  const Image out = pooled.output.info().image();
  const Index lanes = input.info().layout == Layout::nhwc ? in.c : 1;
  const Dims counted = index_strides(params.index, input.info());
  const Order order(input.dtype());
  std::vector<Rank> ranks(in.h * in.w * lanes);
  std::vector<Rank> best(lanes);
  std::vector<std::uint32_t> winners(lanes);
  const T* image = input.as<T>().data();
  T* maximum = pooled.output.as<T>().data();
  std::uint32_t* index = pooled.indices.as<std::uint32_t>().data();

  for (Index first = 0; first < in.n * in.c; first += lanes, image += ranks.size()) {
    std::transform(image, image + ranks.size(), ranks.begin(), [order](T bits) { return order.rank(bits); });
    const Index first_index = first / in.c * counted[0] + first % in.c * counted[1];
    for (Index window_y = 0; window_y < out.h; ++window_y) {
      for (Index window_x = 0; window_x < out.w; ++window_x) {
        bool is_first = true;
        for_each_tap(params.sliding, window_y, window_x, in, [&](Index, Index, Index y, Index x) {
          const auto pixel = static_cast<std::uint32_t>(y * in.w + x);
          const Rank* rank = &ranks[pixel * lanes];
          const Rank forced = is_first ? -1 : 0;
          for (Index lane = 0; lane < lanes; ++lane) {
            // Masks, because the compiler would branch on data that no predictor can learn.
            const Rank wins = (rank[lane] > best[lane] ? -1 : 0) | forced;
            best[lane] ^= (best[lane] ^ rank[lane]) & wins;
            winners[lane] ^= (winners[lane] ^ pixel) & static_cast<std::uint32_t>(std::int64_t{wins});
          }
          is_first = false;
        });
        for (Index lane = 0; lane < lanes; ++lane) {
          *maximum++ = image[winners[lane] * lanes + lane];
          *index++ = first_index + lane * counted[1] + winners[lane] * counted[3];
        }
      }
    }
  }
}

}  // namespace

Pooled max_pool(const Tensor& input, const MaxPool& params) {
  const TensorInfo info = params.output(input.info());
  Pooled pooled{Tensor(info), Tensor(indices_for(info))};
  if (input.size() > 0) visit_width(input.dtype(), [&]<class T>(T) { pool<T>(input, params, pooled); });
  return pooled;
}

void add_max_pool(Registry<Reference>& registry) {
  registry.add("max_pool", [](const Case& test, std::span<const Tensor> inputs) {
    Pooled pooled = max_pool(inputs[0], MaxPool::from(test));
    return moved(std::move(pooled.output), std::move(pooled.indices));
  });
}

}  // namespace opcts::reference
