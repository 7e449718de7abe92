#include <algorithm>

#include "opcts/core/ops/max_unpool.hpp"
#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/patterns.hpp"
#include "opcts/datasets/sliding_axes.hpp"
#include "opcts/datasets/standard_tables.hpp"

namespace opcts::datasets {
namespace {

// `taller` and `wider` enlarge the output, as when the pooling dropped a remainder, or cut it.
void finish(Case& test, const Row& row) {
  const Sliding sliding = Sliding::from(test);
  const Image image = image_of_windows(row, sliding);
  set_image(test, image);
  const Size2 change{row.number("taller", 0), row.number("wider", 0)};
  if (change == Size2{}) return;
  test.set("size", Dims{sliding.rows().covered_extent(image.h) + change.h,
                        sliding.columns().covered_extent(image.w) + change.w});
}

// `draw` is 16 random bits. A window that lies outside the output gets the nearest edge.
Index position_in_window(const SlidingAxis& axis, Index window, Index extent, Bits draw) {
  const Index first = std::clamp<Index>(axis.tap_position(window, 0), 0, extent - 1);
  const Index last = std::clamp<Index>(axis.tap_position(window, axis.kernel - 1), 0, extent - 1);
  return first + static_cast<Index>(draw * (last - first + 1) >> 16);
}

Tensor make_indices(const FillRequest& request) {
  const MaxUnpool params = MaxUnpool::from(request.test);
  const TensorInfo& output = request.signature.outputs[0];
  const std::string& targets = request.test.word("targets");
  const Index count = index_count(params.index, output);
  Tensor indices(request.signature.inputs[1]);
  const std::span index = indices.as<std::uint32_t>();
  Random& random = request.random;
  if (targets == "anywhere") {
    for (std::uint32_t& target : index) target = random.below(count);
    return indices;
  }
  const Image image = output.image();
  const Dims counted = index_strides(params.index, output);
  auto next = index.begin();
  for_each_point(Box::whole(indices.shape()), [&](const Dims& point) {
    const Dims at = to_nchw(point, output.layout);
    const Bits draws = random.bits();
    *next++ = at[0] * counted[0] + at[1] * counted[1] +
              position_in_window(params.sliding.rows(), at[2], image.h, draws & 0xffff) * counted[2] +
              position_in_window(params.sliding.columns(), at[3], image.w, draws >> 48) * counted[3];
  });
  if (targets == "repeated") {
    // Some repeat a neighbour's, and some the ends of the range, where bounds checks fail.
    for (std::size_t i = 1; i < index.size(); ++i) {
      if (const Index draw = random.below(16); draw < 6)
        index[i] = draw == 0 ? 0 : draw == 1 ? count - 1 : index[i - 1];
    }
  }
  return indices;
}

std::vector<Tensor> inputs(const FillRequest& request) {
  std::vector<Tensor> tensors;
  tensors.push_back(pattern_fill(request.signature.inputs[0], request.fill, request.random));
  tensors.push_back(make_indices(request));
  return tensors;
}

}  // namespace

void add_max_unpool(Registry<Dataset>& registry) {
  const Outline outline{
      .axes = image_axes({"kernel", "stride", "pad"},
                         {{"index", "image tensor plane"},
                          {"targets", "window*6 anywhere*2 repeated"},
                          {"resize", "taller=0*4 taller=1 wider=2 taller=-1:wider=-1"}}),
      // SegNet's decoder: its first step on 224x224 images, and its first and last on CamVid.
      .layers =
          "kernel=2:stride=2:index=plane:c=512:h=7:w=7 "
          "kernel=2:stride=2:index=plane:c=512:h=12:w=15:taller=-1 "
          "kernel=2:stride=2:index=plane:c=64:h=180:w=240",
      .large =
          "dtype=u8:fill=distinct:kernel=4:stride=4:index=tensor:c=15:h=3001:w=2988 "
          "dtype=u8:fill=distinct:layout=nhwc:kernel=4:stride=4:n=3:c=32:h=1677:w=1672",
  };
  std::vector<Table> tables = standard_tables(outline);
  tables.push_back(tuned_table("staged", 48,
                               {scattered_tiles(),
                                {"kernel", "2*2 3 1x2"},
                                {"stride", "2*2 1x2 3x2"},
                                {"pad", "0*2 1x0x0x1"},
                                {"index", "image tensor plane"},
                                {"targets", "window*4 anywhere repeated"},
                                {"resize", "taller=0*4 taller=1 taller=-1:wider=-1"}}));
  // Images shorter than a vector, of which some have an index outside the image and some have none.
  tables.push_back(tuned_table("staged", 32,
                               {{"n", "2 3"},
                                {"c", "1 2"},
                                {"w", "1 2 3"},
                                {"kernel", "1 1x2"},
                                {"index", "tensor*3 image"},
                                {"targets", "anywhere*3 window"}}));
  // Its count of placed inputs goes wrong unseen unless it then comes out as all of them. Many images make
  // that likely: with about as many strays as a group has work-items, or with one input for each of two
  // tiles.
  tables.push_back(tuned_table(
      "staged", 16,
      {{"images",
        "index=tensor:n=14:w=138*2 index=tensor:n=14:w=276*2 n=12:h=2:kernel=1x2048 n=1301:w=2:memory=host"},
       {"kernel", "1"},
       {"targets", "anywhere"},
       {"dtype", "f32"}}));
  registry.add("max_unpool", {std::move(tables), finish, inputs});
}

}  // namespace opcts::datasets
