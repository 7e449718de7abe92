#include "opcts/reference/ops/depth_space.hpp"

#include "opcts/reference/reference.hpp"
#include "opcts/reference/views.hpp"

namespace opcts::reference {
namespace {

// Both views are indexed (n, c, h, i, w, j), where (i, j) is the position in a block.

template <class T>
auto spatial_blocks(T* data, const TensorInfo& spatial, Index block) {
  const auto [n, c, h, w] = spatial.image();
  return factored<6>(data, spatial, {{n}, {c}, {h / block, block}, {w / block, block}});
}

template <class T>
auto deep_blocks(T* data, const TensorInfo& deep, const DepthSpace& params) {
  const auto [n, channels, h, w] = deep.image();
  const Index b = params.block;
  const Index c = channels / (b * b);
  if (params.mode == DepthSpace::Mode::dcr) {
    return xt::transpose(factored<6>(data, deep, {{n}, {b, b, c}, {h}, {w}}), {0, 3, 4, 1, 5, 2});
  }
  return xt::transpose(factored<6>(data, deep, {{n}, {c, b, b}, {h}, {w}}), {0, 1, 4, 2, 5, 3});
}

}  // namespace

Tensor depth_to_space(const Tensor& input, const DepthSpace& params) {
  Tensor output(params.spatial(input.info()));
  visit_width(input.dtype(), [&]<class T>(T) {
    assign(spatial_blocks(output.as<T>().data(), output.info(), params.block),
           deep_blocks(input.as<T>().data(), input.info(), params));
  });
  return output;
}

Tensor space_to_depth(const Tensor& input, const DepthSpace& params) {
  Tensor output(params.deep(input.info()));
  visit_width(input.dtype(), [&]<class T>(T) {
    assign(deep_blocks(output.as<T>().data(), output.info(), params),
           spatial_blocks(input.as<T>().data(), input.info(), params.block));
  });
  return output;
}

void add_depth_space(Registry<Reference>& registry) {
  registry.add("depth_to_space", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(depth_to_space(inputs[0], DepthSpace::from(test)));
  });
  registry.add("space_to_depth", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(space_to_depth(inputs[0], DepthSpace::from(test)));
  });
}

}  // namespace opcts::reference
