#include "opcts/datasets/any_rank.hpp"

#include <algorithm>

#include "opcts/core/axis_lists.hpp"

namespace opcts::datasets {
namespace {

Dims shape_of(const Row& row) {
  const auto [n, c, h, w] = row.image();
  const std::array<Dims, max_rank + 1> by_rank{
      {{}, {w}, {c, w}, {c, h, w}, {n, c, h, w}, {n, 2, c, h, w}, {2, n, h, 3, c, w}}};
  return by_rank.at(row.number("rank"));
}

}  // namespace

Dataset any_rank_dataset(Outline outline, const FinishShape& finish) {
  outline.axes.insert(outline.axes.begin(), {{"rank", "4*8 0 1*3 2*5 3*5 5*4 6*4"},
                                             {"n", "1 2 3"},
                                             {"c", "1 2 3 4 7 16 33"},
                                             {"h", "1 2 3 5 8"},
                                             {"w", tail_extents},
                                             // To these operators it is only a label.
                                             {"layout", "nchw*7 nhwc"}});
  outline.empty = "rank=1:w=0 rank=2:w=0 rank=3:c=0 rank=4:n=0";
  outline.thin =
      "rank=1:w=65551 rank=2:c=65539:w=1 rank=3:c=1:h=65543:w=1 rank=4:n=65537:c=1:h=1:w=1 "
      "rank=2:c=263:w=257 "
      "grid=x:rank=3:c=3:h=151:w=149 grid=y:rank=3:c=3:h=151:w=149 grid=z:rank=3:c=3:h=151:w=149";
  return {standard_tables(outline), [finish](Case& test, const Row& row) {
            if (test.has("shape")) return;
            Dims shape = shape_of(row);
            finish(test, row, shape);
            test.set("shape", shape);
          }};
}

Axis along_axis() { return {"along", "0*2 1*2 2 3 4 -1*3 -2"}; }

int set_axis(Case& test, const Row& row, int rank) {
  const Index axis = std::max<Index>(std::min<Index>(row.number("along"), rank - 1), -rank);
  test.set("axis", axis);
  return axis_within(axis, rank);
}

}  // namespace opcts::datasets
