#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/sliding_axes.hpp"
#include "opcts/datasets/standard_tables.hpp"

namespace opcts::datasets {
namespace {

void finish(Case& test, const Row& row) { set_image(test, image_for_windows(row, Sliding::from(test))); }

}  // namespace

void add_max_pool(Registry<Dataset>& registry) {
  const Outline outline{
      .axes = image_axes({"kernel", "stride", "pad", "dilation"},
                         {{"ceil", "0 1"}, {"index", "image tensor plane"}}),
      // ShuffleNet's only pooling, SegNet's last and first on CamVid, and U-Net's last.
      .layers =
          "kernel=3:stride=2:pad=1:c=24:h=112:w=112 kernel=2:stride=2:index=plane:c=512:h=14:w=14 "
          "kernel=2:stride=2:ceil=1:index=plane:c=512:h=23:w=30 "
          "kernel=2:stride=2:index=plane:c=64:h=360:w=480 "
          "kernel=2:stride=2:c=512:h=64:w=64",
      .large =
          "dtype=u8:fill=distinct:kernel=2:stride=4:index=tensor:c=15:h=12007:w=11939 "
          "dtype=u8:fill=distinct:layout=nhwc:kernel=2:stride=4:n=3:c=32:h=6703:w=6688",
  };
  std::vector<Table> tables = standard_tables(outline);
  const std::vector<Axis> quads{{"c", "4 8 13 20"},
                                {"n", "1 2"},
                                {"h", "3 8 13"},
                                {"w", "2 9 24"},
                                {"kernel", "2 3*2 1x3 3x2 5 2x4"},
                                {"stride", "1 2*2 3x1"},
                                {"pad", "0 1 2x1x0x1"},
                                {"ceil", "0 1"},
                                {"index", "image tensor plane"}};
  for (const char* variant : {"quads", "vector"}) tables.push_back(tuned_table(variant, 24, quads));
  // Windows that fit one of the kernel's squares along one axis only.
  tables.push_back(tuned_table("quads", 8, {{"kernel", "2x3 3x2 3x4 4x3"}, {"image", "c=5:h=7:w=9"}}));
  registry.add("max_pool", {std::move(tables), finish});
}

}  // namespace opcts::datasets
