#include "opcts/core/ops/pool.hpp"

#include <algorithm>

#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/sliding_axes.hpp"
#include "opcts/datasets/standard_tables.hpp"
#include "opcts/datasets/sum_fills.hpp"

namespace opcts::datasets {
namespace {

// N, C and the last of four spatial extents, as many as the row's rank has.
Dims pooled_shape(const Row& row) {
  const auto [n, c, h, w] = row.image();
  const Index rank = row.number("rank", 4);
  if (rank == 3) return {n, c, w * h};
  if (rank == 4) return {n, c, h, w};
  return rank == 5 ? Dims{n, c, 3, h, w} : Dims{n, c, 2, h, 3, w};
}

void finish_global(Case& test, const Row& row) {
  test.set("shape", from_nchw(pooled_shape(row), test.layout()));
}

// A row gives each list for a height and a width. A lone axis takes the width's, and further ones alternate.
Integers for_axes(std::span<const Index> pair, int axes) {
  Integers values(axes);
  for (int axis = 0; axis < axes; ++axis) values[axis] = pair[(axis + axes) % 2 % pair.size()];
  return values;
}

Index occupied_windows(const SlidingAxis& axis, Index extent) {
  Index occupied = 0;
  for (Index window = axis.positions(extent) - 1; window >= 0; --window)
    occupied += axis.window_reads(window, extent, 0, extent) == Reads::valid ? 1 : 0;
  return occupied;
}

void finish_windows(Case& test, const Row& row) {
  Dims shape = pooled_shape(row);
  const int axes = shape.rank() - 2;
  for (const char* key : {"kernel", "stride", "dilation"}) {
    if (test.integers(key).size() > 1) test.set(key, for_axes(test.integers(key), axes));
  }
  if (const std::span<const Index> pad = test.integers("pad"); pad.size() > 1) {
    Integers sides = for_axes(pad.first(2), axes);
    std::ranges::copy(for_axes(pad.last(2), axes), std::back_inserter(sides));
    test.set("pad", sides);
  }
  test.set("shape", from_nchw(shape, test.layout()));
  int axis = 2;
  for (const SlidingAxis& window : AvgPool::from(test).windows) {
    shape[axis] = std::max(shape[axis], window.covered_extent(1));
    // Windows that hold only pad give zeros, which prove little.
    while (2 * occupied_windows(window, shape[axis]) <= window.positions(shape[axis])) ++shape[axis];
    ++axis;
  }
  test.set("shape", from_nchw(shape, test.layout()));
}

// Keeps, in each channel, a lattice whose points lie a whole window apart.
void keep_impulses(Tensor& input, const AvgPool& params, Random& random) {
  const int first = first_spatial_axis(input.info());
  const Dims strides = dense_strides(input.shape());
  Dims channels = input.shape();
  for (int i = 0; i < std::ssize(params.windows); ++i) channels[first + i] = 1;
  Tensor kept(input.info());
  for_each_point(Box::whole(channels), [&](Dims origin) {
    Dims points = Dims::filled(origin.rank(), 1);
    Dims pitch = strides;
    for (int i = 0; i < std::ssize(params.windows); ++i) {
      const int axis = first + i;
      const Index span = params.windows[i].span();
      origin[axis] = random.below(std::min(span, input.shape()[axis]));
      points[axis] = ceil_div(input.shape()[axis] - origin[axis], span);
      pitch[axis] *= span;
    }
    for_each_point(Box::whole(points), [&](const Dims& point) {
      const Index element = dot(origin, strides) + dot(point, pitch);
      kept.set_bits(element, input.bits(element));
    });
  });
  input = std::move(kept);
}

std::vector<Tensor> inputs(const FillRequest& request) {
  const AvgPool params = AvgPool::from(request.test);
  const TensorInfo& input = request.signature.inputs[0];
  SumFill fill(request, params.most_taps(input));
  std::vector<Tensor> tensors;
  tensors.push_back(fill.first_factor(input));
  if (fill.is_impulse() && input.elements() > 0) keep_impulses(tensors[0], params, request.random);
  return tensors;
}

}  // namespace

void add_pool(Registry<Dataset>& registry) {
  const Axis rank("rank", "4*8 3*2 5*2 6");
  const Outline windows{
      .axes =
          image_axes({"kernel", "stride", "pad", "dilation"}, {{"ceil", "0 1"}, {"count_pad", "0 1"}, rank}),
      // ShuffleNet's shortcut, Inception-v3's pooling branch, and DenseNet's first transition.
      .layers =
          "kernel=3:stride=2:pad=1:c=24:h=56:w=56 kernel=3:pad=1:count_pad=1:c=192:h=35:w=35 "
          "kernel=2:stride=2:n=8:c=128:h=56:w=56",
      .large =
          "fill=exact:kernel=2:stride=4:c=15:h=12007:w=11939 "
          "fill=exact:layout=nhwc:kernel=2:stride=4:n=3:c=32:h=6703:w=6688",
  };
  std::vector<Table> tables = standard_tables(windows);
  std::vector<Axis> images = windows.axes;
  images.insert(images.begin(), {{"c", "3 8 12 19"}, {"rank", "4"}});
  tables.push_back(tuned_table("pixels", 24, std::move(images)));
  registry.add("avg_pool", {std::move(tables), finish_windows, inputs});

  Outline global{
      .axes = image_axes({}, {rank}),
      // The heads of ResNet-50 and SqueezeNet, and EfficientNet-B0's first squeeze-and-excitation.
      .layers = "c=2048:h=7:w=7 c=1000:h=13:w=13 n=8:c=32:h=112:w=112",
      .large = "fill=exact:c=65539:h=181:w=183 fill=exact:layout=nhwc:n=257:c=1031:h=127:w=129",
  };
  registry.add("global_avg_pool", {standard_tables(global), finish_global, inputs});
  global.large =
      "dtype=u8:fill=distinct:c=65539:h=181:w=183 "
      "dtype=s16:fill=distinct:layout=nhwc:n=257:c=1031:h=127:w=129";
  registry.add("global_max_pool", {standard_tables(global), finish_global});
}

}  // namespace opcts::datasets
