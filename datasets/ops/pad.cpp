#include "opcts/core/ops/pad.hpp"

#include <algorithm>

#include "opcts/datasets/ranked_tables.hpp"
#include "opcts/datasets/sliding_axes.hpp"

namespace opcts::datasets {
namespace {

// The variables describe what the crops leave, enlarged where a reflection would not fit.
void finish_pad(Case& test, const Row& row, Dims& shape) {
  const int rank = shape.rank();
  if (rank == 0) return;
  Integers pads(2 * rank);
  const auto pad_axis = [&](Index axis, std::string_view before_name, std::string_view after_name) {
    const Index before = pads[axis] = row.number(before_name, 0);
    const Index after = pads[rank + axis] = row.number(after_name, 0);
    Index& extent = shape[static_cast<int>(axis)];
    if (test.word("mode") == "reflect" && extent > 0) extent = std::max({extent, before + 1, after + 1});
    extent -= std::min<Index>(before, 0) + std::min<Index>(after, 0);
  };
  pad_axis(rank - 1, "left", "right");
  if (rank > 1) pad_axis(rank - 2, "top", "bottom");
  if (rank > 2) pad_axis(row.number("outer_axis") % (rank - 2), "front", "back");
  test.set("pads", pads);
}

// For both directions the variables describe the batched side, with N less the block's area. It is enlarged
// where the border would take a whole image.
Image batched_image(const Row& row, const BatchSpace& params) {
  const auto fitted = [](Index extent, Index block, Index border) {
    return extent == 0 ? 0 : std::max(extent, border / block + 1);
  };
  const auto [n, c, h, w] = row.image();
  const auto [block, border] = params;
  return {n * block.h * block.w, c, fitted(h, block.h, border.top + border.bottom),
          fitted(w, block.w, border.left + border.right)};
}

void finish_batched(Case& test, const Row& row) {
  set_image(test, batched_image(row, BatchSpace::from(test)));
}

void finish_spatial(Case& test, const Row& row) {
  const BatchSpace params = BatchSpace::from(test);
  set_image(test, params.spatial(TensorInfo{}.with_image(batched_image(row, params))).image());
}

Outline batch_outline(const std::string& border) {
  return {
      .axes = image_axes(
          {}, {{"block", "2*2 1 3 1x2 2x3 4x1"}, {border, "0*3 1 0x1x0x1 1x0x0x1 1x1x2x2 2x1x0x3"}}),
      .empty = "n=0 c=0 h=0 w=0",
      // Around DeepLab's atrous convolutions of rates 2 and 6, as TensorFlow lowers them.
      .layers = fmt::format("block=2:{0}=2x2x3x3:c=128:h=19:w=19 block=6:{0}=6x6x9x9:c=2048:h=8:w=8", border),
      .large = fmt::format("dtype=u8:fill=distinct:block=2:{0}=1x0x0x1:c=3:h=13381:w=13392 "
                           "dtype=u8:fill=distinct:layout=nhwc:block=2:n=3:c=16:h=4733:w=4729",
                           border),
  };
}

}  // namespace

void add_pad(Registry<Dataset>& registry) {
  Dataset pad = moving_dataset(
      {
          .axes = {{"border",
                    "mode=constant*2 value=-7 value=100 value=0.3 value=-0 value=lowest value=highest "
                    "value=nan "
                    "mode=reflect*5 mode=edge*4 mode=wrap*5"},
                   {"columns",
                    "left=1:right=1 left=0 right=3 left=2:right=1 left=5 left=17:right=9 left=-1:right=2 "
                    "left=3:right=-2 left=-2:right=-1"},
                   {"rows", "top=0*2 top=1:bottom=2 bottom=1 top=4:bottom=-1 top=-1:bottom=3"},
                   {"planes", "front=0*4 front=1 back=2 front=-1:back=1"},
                   {"outer_axis", "0 1 2 3"}},
          // Ahead of MobileNet's first convolution, as TensorFlow pads it, and in fast style transfer and
          // CycleGAN.
          .layers = "shape=1x3x224x224:pads=0x0x0x0x0x0x1x1 "
                    "shape=1x3x224x224:pads=0x0x4x4x0x0x4x4:mode=reflect "
                    "shape=1x256x64x64:pads=0x0x1x1x0x0x1x1:mode=reflect",
          .large = "dtype=u8:fill=distinct:shape=46349x46000:pads=0x200x0x151:mode=reflect "
                   "dtype=u8:fill=distinct:shape=4097x1031x1021:pads=1x0x0x1x0x0:mode=wrap",
      },
      finish_pad);
  pad.tables.push_back(tuned_table(
      "pixels", 24,
      {{"image",
        "shape=2x19x5x9:pads=0x0x1x2x0x0x3x1 shape=1x8x17x20:pads=0x0x-1x2x0x0x1x-3 "
        "shape=2x5x9x12:layout=nhwc:pads=0x1x2x0x0x3x1x0 shape=1x14x11x19:layout=nhwc:pads=0x2x-1x0x0x0x2x0"},
       {"mode", "constant reflect edge wrap"}}));
  registry.add("pad", std::move(pad));
  registry.add("space_to_batch", {standard_tables(batch_outline("pad")), finish_spatial});
  registry.add("batch_to_space", {standard_tables(batch_outline("crop")), finish_batched});
}

}  // namespace opcts::datasets
