#include "opcts/reference/ops/pad.hpp"

#include <algorithm>

#include "opcts/reference/ops/rearrange.hpp"
#include "opcts/reference/reference.hpp"
#include "opcts/reference/take.hpp"

namespace opcts::reference {
namespace {

// `position` counts from the first element of an axis of `extent`.
Index source_of(Index position, Index extent, Pad::Mode mode) {
  if (position >= 0 && position < extent) return position;
  if (mode == Pad::Mode::constant) return no_source;
  if (mode == Pad::Mode::edge) return position < 0 ? 0 : extent - 1;
  if (mode == Pad::Mode::reflect) return position < 0 ? -position : 2 * (extent - 1) - position;
  return position < 0 ? extent - 1 - (-position - 1) % extent : position % extent;
}

Pad around_image(const Border& border, Index sign, Layout layout) {
  return {from_nchw(Dims{0, 0, sign * border.top, sign * border.left}, layout),
          from_nchw(Dims{0, 0, sign * border.bottom, sign * border.right}, layout)};
}

}  // namespace

Tensor pad(const Tensor& input, const Pad& params) {
  const Dims shape = params.output(input.info()).shape;
  if (shape.product() == 0) return Tensor(input.info().with_shape(shape));
  const Box kept = params.kept(input.shape());
  Tensor output = slice(input, {kept.begin, kept.extents(), Dims::filled(shape.rank(), 1)});
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] == kept.extent(axis)) continue;
    const Index added = std::max<Index>(params.before[axis], 0);
    output = take(
        output, axis, shape[axis],
        [&](Index i) { return source_of(i - added, kept.extent(axis), params.mode); },
        params.value.value_or(input.info().zero_bits()));
  }
  return output;
}

Tensor space_to_batch(const Tensor& input, const BatchSpace& params) {
  const TensorInfo output = params.batched(input.info());
  if (output.elements() == 0) return Tensor(output);
  const auto [images, c, h, w] = output.image();
  const auto [bh, bw] = params.block;
  const Index n = images / (bh * bw);
  const bool nchw = output.layout == Layout::nchw;
  Tensor blocks = reshaped(pad(input, around_image(params.border, 1, output.layout)),
                           nchw ? Dims{n, c, h, bh, w, bw} : Dims{n, h, bh, w, bw, c});
  blocks = transpose(blocks, {nchw ? Dims{3, 5, 0, 1, 2, 4} : Dims{2, 4, 0, 1, 3, 5}});
  return reshaped(blocks, output.shape);
}

Tensor batch_to_space(const Tensor& input, const BatchSpace& params) {
  const TensorInfo output = params.spatial(input.info());
  if (output.elements() == 0) return Tensor(output);
  const Index n = output.image().n;
  const auto [images, c, h, w] = input.info().image();
  const auto [bh, bw] = params.block;
  const Layout layout = input.info().layout;
  const bool nchw = layout == Layout::nchw;
  Tensor blocks = transpose(reshaped(input, nchw ? Dims{bh, bw, n, c, h, w} : Dims{bh, bw, n, h, w, c}),
                            {nchw ? Dims{2, 3, 4, 0, 5, 1} : Dims{2, 3, 0, 4, 1, 5}});
  blocks = reshaped(blocks, from_nchw(Dims{n, c, h * bh, w * bw}, layout));
  return pad(blocks, around_image(params.border, -1, layout));
}

void add_pad(Registry<Reference>& registry) {
  registry.add("pad", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(pad(inputs[0], Pad::from(test)));
  });
  registry.add("space_to_batch", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(space_to_batch(inputs[0], BatchSpace::from(test)));
  });
  registry.add("batch_to_space", [](const Case& test, std::span<const Tensor> inputs) {
    return moved(batch_to_space(inputs[0], BatchSpace::from(test)));
  });
}

}  // namespace opcts::reference
