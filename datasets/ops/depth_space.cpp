#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/sliding_axes.hpp"
#include "opcts/datasets/standard_tables.hpp"

namespace opcts::datasets {
namespace {

// The variables count blocks and the channels of the spatial side, so that one outline serves both
// directions.

void finish_deep(Case& test, const Row& row) {
  const auto [n, c, h, w] = row.image();
  const Index block = test.integer("block");
  set_image(test, {n, c * block * block, h, w});
}

void finish_spatial(Case& test, const Row& row) {
  const auto [n, c, h, w] = row.image();
  const Index block = test.integer("block");
  set_image(test, {n, c, h * block, w * block});
}

}  // namespace

void add_depth_space(Registry<Dataset>& registry) {
  const Outline outline{
      .axes = image_axes({}, {{"block", "1 2*3 3*2 4 5"}, {"mode", "dcr crd"}}),
      .empty = "n=0 c=0 h=0 w=0",
      // ESPCN's last layer: on its 17x17 training patches, and on frames that it scales to 1080p.
      .layers =
          "block=3:mode=crd:h=17:w=17 block=4:mode=crd:n=4:c=3:h=17:w=17 block=3:mode=crd:h=360:w=640 "
          "block=2:c=3:h=540:w=960",
      .large =
          "dtype=u8:fill=distinct:block=2:mode=crd:c=3:h=13381:w=13392 "
          "dtype=u8:fill=distinct:layout=nhwc:block=2:n=3:c=16:h=4733:w=4729",
  };
  std::vector<Table> tables = standard_tables(outline);
  // Rows and pixels of whole vectors, over several groups of work-items.
  const std::vector<Axis> vectors{{"c", "1 3 4 8 16"}, {"block", "2*3 3 4"}, {"mode", "dcr crd"},
                                  {"n", "1 2 3"},      {"h", "1 3 8"},       {"w", "4 8 9 16 48"}};
  for (const char* variant : {"runs", "gather"}) tables.push_back(tuned_table(variant, 24, vectors));
  registry.add("depth_to_space", {tables, finish_deep});
  registry.add("space_to_depth", {tables, finish_spatial});
}

}  // namespace opcts::datasets
