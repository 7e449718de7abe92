#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/sliding_axes.hpp"
#include "opcts/datasets/standard_tables.hpp"

namespace opcts::datasets {
namespace {

// `c` counts the channels of one group.
void finish(Case& test, const Row& row) {
  const auto [n, c, h, w] = row.image();
  set_image(test, {n, c * test.integer("groups"), h, w});
}

}  // namespace

void add_channel_shuffle(Registry<Dataset>& registry) {
  const Outline outline{
      .axes = image_axes({}, {{"groups", "1 2*2 3*2 4 5 8"}}),
      .empty = "n=0 c=0 h=0 w=0",
      // ShuffleNet's bottlenecks with 3 and 8 groups, and the stages of ShuffleNet V2.
      .layers =
          "groups=3:c=20:h=28:w=28 groups=3:c=40:h=14:w=14 groups=3:c=80:h=7:w=7 groups=8:c=48:h=7:w=7 "
          "groups=2:c=58:h=28:w=28 groups=2:c=116:h=14:w=14 groups=2:c=232:h=7:w=7 "
          "groups=2:n=32:c=58:h=28:w=28",
      .large =
          "dtype=u8:fill=distinct:groups=3:c=5:h=12007:w=11939 "
          "dtype=u8:fill=distinct:layout=nhwc:groups=2:n=3:c=16:h=6703:w=6688",
  };
  std::vector<Table> tables = standard_tables(outline);
  // Rows and pixels of whole vectors, over several groups of work-items.
  const std::vector<Axis> vectors{
      {"c", "4 8 16 24 58"}, {"groups", "2*2 3 4 8"}, {"n", "1 2 3"}, {"h", "1 4 7"}, {"w", "4 8 9 16 48"}};
  for (const char* variant : {"runs", "gather"}) tables.push_back(tuned_table(variant, 24, vectors));
  registry.add("channel_shuffle", {std::move(tables), finish});
}

}  // namespace opcts::datasets
