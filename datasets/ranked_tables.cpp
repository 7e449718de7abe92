#include "opcts/datasets/ranked_tables.hpp"

#include <array>

#include "opcts/core/axis_lists.hpp"
#include "opcts/core/text.hpp"

namespace opcts::datasets {

std::vector<Axis> ranked_axes(std::vector<Axis> own) {
  own.insert(own.end(), {{"rank", "4*10 1*3 2*4 3*4 5*2 6*2 0"},
                         {"n", "1*3 2 3"},
                         {"c", "3 1 2 5 8"},
                         {"h", "2 1 3 4 7"},
                         {"w", std::string(tail_extents) + " 64"},
                         {"layout", "nchw*5 nhwc"}});
  return own;
}

std::vector<Table> ranked_tables(std::vector<Axis> own, std::string layers, std::string large) {
  Outline outline{
      .axes = ranked_axes(std::move(own)), .layers = std::move(layers), .large = std::move(large)};
  outline.empty = "n=0:rank=4 h=0:rank=3 w=0";
  outline.thin = crossed(outline.thin, "rank=4");
  return standard_tables(outline);
}

Dims ranked_shape(const Case& test, const Row& row) {
  const auto [n, c, h, w] = row.image();
  const Index rank = row.number("rank", 4);
  if (rank == 5) return {n, c, 2, h, w};
  if (rank == 6) return {n, c, 3, 2, h, w};
  const std::array extents{n, c, h, w};
  return from_nchw(Dims(std::span(extents).last(rank)), test.layout());
}

Index picked_axis(const Row& row, int rank) {
  if (rank == 0) refuse("a scalar has no axis");
  const Index along = row.number("along", -1);
  return along < 0 ? -1 - (-1 - along) % rank : along % rank;
}

int set_axis(Case& test, const Row& row, int rank) {
  const Index axis = picked_axis(row, rank);
  test.set("axis", axis);
  return axis_within(axis, rank);
}

Axis along_axis() { return {"along", "0*2 1*2 2 3 4 -1*3 -2"}; }

Dataset moving_dataset(Outline outline, const FinishShape& finish) {
  outline.axes.insert(outline.axes.begin(),
                      {{"rank", "4*8 0 1*3 2*5 3*5 5*4 6*4"}, {"c", "1 2 3 4 7 16 33"}, {"h", "1 2 3 5 8"}});
  std::vector<Table> tables =
      ranked_tables(outline.axes, std::move(outline.layers), std::move(outline.large));
  // At a low rank, the long axis is the one that the operator works along.
  outline.axes.insert(outline.axes.begin(),
                      {{"thin", "rank=1:w=65551 rank=1:w=131101 rank=2:h=65539:w=1:along=0"}, {"runs", "1"}});
  constexpr Work limit{6e5, 1e6};
  tables.push_back({"long axis", ranked_axes(std::move(outline.axes)), false, {4, limit}, {40, limit}});
  return {std::move(tables), [finish](Case& test, const Row& row) {
            if (test.has("shape")) return;
            Dims shape = ranked_shape(test, row);
            finish(test, row, shape);
            test.set("shape", shape);
          }};
}

void require_long_enough(const Folding& folding, const Row& row) {
  if (folding.row_length() < row.number("shortest", 0) && folding.rows().product() > 0)
    refuse("the rows are too short");
}

std::string large_tensors(std::string_view settings) {
  return crossed("c=15:h=12007:w=11939 n=3:c=32:h=6703:w=6688", settings);
}

Table sweep_table(const std::string& settings) {
  constexpr Work limit{3e5, 3e5};
  return {"sweep",
          {{"swept", crossed(settings, "fill=sweep:rank=2:h=128:w=512")},
           {"margins", "none"},
           {"runs", "1"},
           {"view", "none"}},
          false,
          {0, limit},
          {8, limit}};
}

Table long_rows_table(std::vector<Axis> own) {
  // Only f32 is precise enough to show one term in thousands.
  const std::string lengths = "w=1:shortest=1 w=257 w=8200 " + crossed("w=1024 w=4097", "dtype=f32:fill=all");
  own.insert(own.begin(), {"row", crossed(lengths, "rank=3:c=3:h=1:along=-1")});
  return side_table("long rows", 15, {1e5, 1e5}, ranked_axes(std::move(own)));
}

Table tuned_ranked_table(const std::string& variant, Index quick_rows, std::vector<Axis> own) {
  own.insert(own.begin(), {{"size",
                            "n=2:c=12:h=7:w=16 n=1:c=3:h=19:w=37 rank=2:h=9:w=260 rank=3:c=5:h=67:w=8 "
                            "rank=1:w=2051 rank=2:h=70:w=49"},
                           {"padding", "auto"},
                           {"view", "none*5 slice"}});
  return tuned_table(variant, quick_rows, ranked_axes(std::move(own)));
}

std::string crossed(std::string_view first, std::string_view second) {
  std::vector<std::string> pairs;
  for (const std::string_view a : split(first, ' ')) {
    for (const std::string_view b : split(second, ' ')) pairs.push_back(fmt::format("{}:{}", a, b));
  }
  return join(pairs, " ");
}

}  // namespace opcts::datasets
