#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/sliding_axes.hpp"
#include "opcts/datasets/standard_tables.hpp"

namespace opcts::datasets {
namespace {

void finish(Case& test, const Row& row) { set_image(test, row.image()); }

}  // namespace

void add_deconv_upsample(Registry<Dataset>& registry) {
  const Outline outline{
      .axes = image_axes({"stride", "pad"}, {{"inner_border", "0*3 1 0x1 1x0 1x2 3x1 0x4"}}),
      // In front of the stride-1 convolutions that stand for DCGAN's and U-Net's transposed ones.
      .layers =
          "stride=2:pad=2:c=1024:h=4:w=4 stride=2:pad=2:c=256:h=16:w=16 stride=2:pad=2:n=8:c=128:h=32:w=32 "
          "stride=2:pad=1:c=1024:h=28:w=28",
      .large =
          "dtype=u8:fill=distinct:stride=2:pad=1:c=15:h=6007:w=5981 "
          "dtype=u8:fill=distinct:layout=nhwc:stride=2:inner_border=1:n=3:c=32:h=3359:w=3343",
  };
  std::vector<Table> tables = standard_tables(outline);
  tables.push_back(tuned_table("staged", 40,
                               {scattered_tiles(),
                                {"stride", "1 2*2 1x2 3x2"},
                                {"pad", "0 2 2x1x0x3"},
                                {"inner_border", "0*2 1 0x1"}}));
  // Images shorter than a vector.
  tables.push_back(tuned_table("staged", 16, {{"n", "2 3"}, {"w", "1 2 3"}, {"stride", "1 1x2"}}));
  registry.add("deconv_upsample", {std::move(tables), finish});
}

}  // namespace opcts::datasets
