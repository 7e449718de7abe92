#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/sliding_axes.hpp"
#include "opcts/datasets/standard_tables.hpp"
#include "opcts/datasets/sum_fills.hpp"

namespace opcts::datasets {
namespace {

// The variables describe the output.
void finish(Case& test, const Row& row) {
  const Sliding sliding = Sliding::from(test);
  const auto [n, c, h, w] = image_for_windows(row, sliding);
  test.set("size", Dims{h, w});
  const Size2 windows{sliding.rows().positions(h), sliding.columns().positions(w)};
  require_dense(sliding, windows, {h, w});
  test.set("shape", Dims{n, windows.h * windows.w, c * sliding.taps()});
}

// Keeps, for each image and channel, the columns of taps that never meet.
void keep_impulses(Tensor& input, const Sliding& sliding, Random& random) {
  const Index rows = input.shape()[1];
  const Index row_length = input.shape()[2];
  const Index channels = row_length / sliding.taps();
  const Dims in_row =
      to_nchw(dense_strides(input.info().with_image({1, channels, sliding.kernel.h, sliding.kernel.w}).shape),
              input.info().layout);
  for (Index n = 0; n < input.shape()[0]; ++n) {
    std::vector<bool> kept(row_length);
    for (Index c = 0; c < channels; ++c) {
      for (const Size2 tap : taps_that_never_meet(sliding, random))
        kept[dot({0, c, tap.h, tap.w}, in_row)] = true;
    }
    for (Index row = n * rows; row < (n + 1) * rows; ++row) {
      for (Index column = 0; column < row_length; ++column) {
        if (!kept[column]) input.set_bits(row * row_length + column, 0);
      }
    }
  }
}

std::vector<Tensor> inputs(const FillRequest& request) {
  const Sliding sliding = Sliding::from(request.test);
  SumFill fill(request, sliding.most_covering_taps());
  std::vector<Tensor> tensors;
  tensors.push_back(fill.first_factor(request.signature.inputs[0]));
  if (fill.is_impulse()) keep_impulses(tensors[0], sliding, request.random);
  return tensors;
}

}  // namespace

void add_col2im(Registry<Dataset>& registry) {
  const Outline outline{
      .axes = image_axes({"kernel", "stride", "pad", "dilation"}),
      // What follows the matrix product in the transposed convolutions of DCGAN and U-Net.
      .layers =
          "kernel=4:stride=2:pad=1:c=3:h=64:w=64 kernel=4:stride=2:pad=1:c=512:h=8:w=8 "
          "kernel=4:stride=2:pad=1:n=8:c=128:h=32:w=32 kernel=2:stride=2:c=512:h=56:w=56",
      .large =
          "fill=exact:kernel=3:pad=1:c=8:h=5471:w=5477 "
          "fill=exact:layout=nhwc:kernel=4:pad=1:n=3:c=32:h=1693:w=1697",
  };
  std::vector<Table> tables = standard_tables(outline);
  // Channels in whole vectors or not, and more windows than local memory holds.
  const std::vector<Axis> tiles{
      {"tiles", "c=8:h=19:w=18 c=4:h=5:w=70 c=3:h=41:w=23 c=16:h=7:w=9 n=2:c=24:h=4:w=5 n=2:c=11:h=9:w=12"},
      {"kernel", "2 3*2 4 2x5"},
      {"stride", "1*2 2 1x3"},
      {"pad", "0 1 2x1x0x1"}};
  for (const char* variant : {"vector", "staged"}) tables.push_back(tuned_table(variant, 24, tiles));
  // Rows so wide that one window too many lies outside the memory.
  tables.push_back(tuned_table("staged", 3,
                               {{"rows", "c=301:h=1:w=67:kernel=1x4:stride=1x3:dtype=f32:scale=1:zero=0"},
                                {"memory", "host"},
                                {"padding", "auto"},
                                {"view", "none"}}));
  registry.add("col2im", {std::move(tables), finish, inputs});
}

}  // namespace opcts::datasets
