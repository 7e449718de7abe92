#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/sliding_axes.hpp"
#include "opcts/datasets/standard_tables.hpp"

namespace opcts::datasets {
namespace {

void finish(Case& test, const Row& row) {
  if (row.word("flatten") == "1") test.set("kernel", Dims{row.number("h"), row.number("w")});
  const Sliding sliding = Sliding::from(test);
  const Image image = image_for_windows(row, sliding);
  require_dense(sliding, {sliding.rows().positions(image.h), sliding.columns().positions(image.w)},
                {image.h, image.w});
  set_image(test, image);
}

}  // namespace

void add_im2col(Registry<Dataset>& registry) {
  const Axis bias("bias", "0 1");
  std::vector<Table> tables = standard_tables({
      .axes = image_axes({"kernel", "stride", "pad", "dilation"}, {bias}),
      // ESPCN's first two layers, ShuffleNet's first, a deep layer each of SegNet and U-Net, and the first
      // and last of DCGAN's discriminator.
      .layers = "kernel=5:h=17:w=17:bias=1 kernel=3:c=64:h=13:w=13 kernel=3:stride=2:pad=1:c=3:h=224:w=224 "
                "kernel=3:pad=1:c=512:h=23:w=30 kernel=3:c=512:h=32:w=32:bias=1 "
                "kernel=4:stride=2:pad=1:c=3:h=64:w=64 kernel=4:n=2:c=1024:h=4:w=4:bias=1",
      .large = "dtype=u8:fill=distinct:kernel=3:pad=1:c=8:h=5471:w=5477 "
               "dtype=u8:fill=distinct:layout=nhwc:kernel=3:pad=1:n=3:c=32:h=2237:w=2239",
  });
  // The kernel covers the whole input, as in front of a fully connected layer.
  tables.push_back(side_table("flatten", 120, {16e3}, image_axes({"stride"}, {bias, {"flatten", "1"}})));
  // More channels, or more windows across or down, than one tile takes.
  tables.push_back(tuned_table("staged", 40,
                               {{"tiles",
                                 "c=48:h=4:w=5 c=80:h=3:w=4 c=144:h=3:w=3 c=137:h=3:w=4 c=528:h=2:w=3 "
                                 "c=16:h=5:w=37 c=8:h=37:w=17 c=3:h=29:w=53 n=2:c=32:h=9:w=8"},
                                {"kernel", "1 2 3*2 2x3"},
                                {"stride", "1*2 2 1x3"},
                                {"pad", "0 1 2x1x0x1"},
                                {"dilation", "1*4 1x2"},
                                {"bias", "0*4 1"}}));
  // Rows of whole vectors, with a last tile that is narrower than the others.
  tables.push_back(tuned_table("staged", 6,
                               {{"tiles", "c=16:h=5:w=37 c=32:h=4:w=35"},
                                {"window", "kernel=3:pad=1 kernel=2x3:pad=0x1x0x1"},
                                {"padding", "auto"},
                                {"view", "none"}}));
  registry.add("im2col", {std::move(tables), finish});
}

}  // namespace opcts::datasets
