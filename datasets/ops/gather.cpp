#include <algorithm>

#include "opcts/core/axis_lists.hpp"
#include "opcts/datasets/patterns.hpp"
#include "opcts/datasets/ranked_tables.hpp"

namespace opcts::datasets {
namespace {

void finish(Case& test, const Row& row, Dims& shape) { set_axis(test, row, shape.rank()); }

// Half are negative, and some are the ends of the two ranges, where bounds checks fail.
Tensor make_indices(const TensorInfo& info, Index extent, Random& random) {
  if (info.dtype == DType::s32) extent = std::min(extent, Index{1} << 31);
  const std::array<Index, 4> ends{0, extent - 1, -1, -extent};
  Tensor indices(info);
  for (Index i = 0; i < indices.size(); ++i)
    indices.set_bits(i, random.one_in(4) ? random.pick(ends) : random.below(2 * extent) - extent);
  return indices;
}

std::vector<Tensor> inputs(const FillRequest& request) {
  const TensorInfo& input = request.signature.inputs[0];
  const Index extent = input.shape[axis_within(request.test.integer("axis"), input.shape.rank())];
  std::vector<Tensor> tensors;
  tensors.push_back(pattern_fill(input, request.fill, request.random));
  tensors.push_back(make_indices(request.signature.inputs[1], extent, request.random));
  return tensors;
}

}  // namespace

void add_gather(Registry<Dataset>& registry) {
  Dataset dataset = moving_dataset(
      {
          .axes = {along_axis(),
                   {"indices", "3*2 scalar*2 1 8 17 33 2x3*2 5x1 2x1x4 0"},
                   {"index_dtype", "s64 s32"}},
          // BERT's position and word embeddings, and ViT's class token.
          .layers = "shape=512x384:indices=1x128 shape=30522x768:indices=1x128 "
                    "shape=1x197x768:axis=1:indices=scalar",
          .large = "dtype=u8:fill=distinct:shape=1031x1021:indices=2053x1031:index_dtype=s32 "
                   "dtype=u8:fill=distinct:shape=4294967311:indices=1000003",
      },
      finish);
  dataset.inputs = inputs;
  registry.add("gather", std::move(dataset));
}

}  // namespace opcts::datasets
