#include "opcts/core/ops/rearrange.hpp"

#include <algorithm>
#include <numeric>

#include "opcts/datasets/ranked_tables.hpp"

namespace opcts::datasets {
namespace {

// Many parts show a limit on a kernel's arguments or bindings.
constexpr std::string_view other_parts =
    "1 3*2 none 16 2x5 0x3 4x0 1x1x1 7x8x9x2 1x2x1x1x3x1x1x1x2x1x1x1x1x4x1x1x2";

struct Cut {
  Index margin_before = 0;
  Index margin_after = 0;
  Index step = 1;
};

Cut cut_named(std::string_view name) {
  static const std::map<std::string_view, Cut> cuts{
      {"all", {}},         {"head", {0, 3}},     {"tail", {1, 0}},         {"middle", {2, 1}},
      {"even", {0, 0, 2}}, {"third", {1, 1, 3}}, {"reversed", {0, 0, -1}}, {"backwards", {1, 2, -2}}};
  return cuts.at(name);
}

// The variables describe the output.
void finish_slice(Case& test, const Row& row, Dims& shape) {
  const int rank = shape.rank();
  if (rank == 0) return;
  Slice slice{shape, shape, shape};
  for (int axis = 0; axis < rank; ++axis) {
    const int from_end = rank - 1 - axis;
    const auto [before, after, step] = cut_named(from_end == 0                      ? row.word("last")
                                                 : from_end == 1                    ? row.word("middle")
                                                 : axis == row.number("outer_axis") ? row.word("outer")
                                                                                    : "all");
    const Index reach = shape[axis] == 0 ? 0 : (shape[axis] - 1) * std::abs(step);
    slice.start[axis] = step > 0 ? before : before + reach;
    slice.step[axis] = step;
    shape[axis] = before + reach + std::min<Index>(shape[axis], 1) + after;
  }
  test.set("start", slice.start).set("size", slice.size);
  if (slice.step != Dims::filled(rank, 1)) test.set("step", slice.step);
}

void finish_transpose(Case& test, const Row& row, Dims& shape) {
  const std::string_view order = row.word("order");
  const int rank = shape.rank();
  if (order == "reverse" || rank < 2) return;
  Integers perm(rank);
  std::iota(perm.begin(), perm.end(), 0);
  if (order == "last_two") std::swap(perm[rank - 2], perm[rank - 1]);
  if (order == "heads" && rank > 2) std::swap(perm[rank - 3], perm[rank - 2]);
  if (order == "channels_last") std::rotate(perm.begin() + 1, perm.begin() + 2, perm.end());
  if (order == "channels_first") std::rotate(perm.begin() + 1, perm.end() - 1, perm.end());
  if (order == "shuffled") {
    Random random(0, to_string(shape));
    for (int axis = rank - 1; axis > 0; --axis) std::swap(perm[axis], perm[random.below(axis + 1)]);
  }
  test.set("perm", perm);
}

void finish_reshape(Case& test, const Row& row, Dims& shape) {
  const std::string_view form = row.word("form");
  Integers to(shape.begin(), shape.end());
  if (form == "flat") to = {shape.product()};
  if (form == "rows") to = {to.empty() ? 1 : to[0], -1};
  if (form == "squeezed") std::erase(to, 1);
  if (form == "unsqueezed") to.insert(to.begin() + std::ssize(to) / 2, 1);
  if (form == "reversed") std::ranges::reverse(to);
  if (form == "factored" && !to.empty()) {
    shape[shape.rank() - 1] *= 3;
    to.insert(to.end() - 1, 3);
  }
  test.set("to", Dims(to));
}

void finish_concat(Case& test, const Row& row, Dims& shape) { set_axis(test, row, shape.rank()); }

// The variables describe the first output.
void finish_split(Case& test, const Row& row, Dims& shape) {
  Index& extent = shape[set_axis(test, row, shape.rank())];
  const std::string_view others = row.word("others");
  test.set_text("sizes", others == "none" ? std::to_string(extent) : fmt::format("{}x{}", extent, others));
  const Integers& sizes = test.integers("sizes");
  extent = std::reduce(sizes.begin(), sizes.end());
}

}  // namespace

void add_rearrange(Registry<Dataset>& registry) {
  registry.add(
      "slice",
      moving_dataset(
          {
              .axes = {{"last", "all head tail middle even third reversed backwards"},
                       {"middle", "all*3 tail middle even reversed"},
                       {"outer", "all*2 head tail third backwards"},
                       {"outer_axis", "0 1 2"}},
              // Half of ShuffleNet V2's channels, a quarter of YOLOv5's Focus layer, and U-Net's first crop.
              .layers = "shape=1x116x28x28:start=0x58x0x0 shape=1x3x640x640:start=0x0x1x0:step=1x1x2x2 "
                        "shape=1x512x64x64:start=0x0x4x4:size=1x512x56x56",
              .large = "dtype=u8:fill=distinct:shape=3x26759x26761:start=0x1x26760:step=1x1x-2 "
                       "dtype=u8:fill=distinct:shape=4294967311:start=4294967310:step=-3",
          },
          finish_slice));
  Dataset transpose = moving_dataset(
      {
          .axes = {{"order", "reverse same last_two heads channels_last channels_first shuffled*3"}},
          // BERT's heads and keys, ShuffleNet's groups, and ViT's patches.
          .layers = "shape=1x128x12x64:perm=0x2x1x3 shape=1x128x12x64:perm=0x2x3x1 "
                    "shape=1x4x34x28x28:perm=0x2x1x3x4 shape=8x768x196:perm=0x2x1",
          .large = "dtype=u8:fill=distinct:shape=46349x46351 "
                   "dtype=u8:fill=distinct:shape=4099x1031x1021:perm=1x0x2",
      },
      finish_transpose);
  transpose.tables.push_back(tuned_table("tiles", 24,
                                         {{"squares",
                                           "shape=64x128 shape=65x33 shape=3x31x70:perm=0x2x1 "
                                           "shape=2x66x5x7:perm=0x2x3x1 shape=40x3x129:perm=2x1x0"}}));
  // Rows so wide that one too many lies outside the memory.
  transpose.tables.push_back(
      tuned_table("tiles", 4, {{"rows", "shape=5x4801:memory=host:padding=auto:view=none"}}));
  registry.add("transpose", std::move(transpose));
  registry.add("reshape",
               moving_dataset(
                   {
                       .axes = {{"form", "flat same rows squeezed unsqueezed reversed*2 factored"}},
                       // VGG's flatten, BERT's heads, and YOLOv5's largest detection grid.
                       .layers = "shape=1x512x7x7:to=1x25088 shape=1x128x768:to=1x128x12x64 "
                                 "shape=1x255x80x80:to=1x3x85x80x80",
                       .large = "dtype=u8:fill=distinct:shape=46349x46351:to=46351x46349 "
                                "dtype=u8:fill=distinct:shape=4099x1031x1021:to=-1",
                   },
                   finish_reshape));
  registry.add(
      "concat",
      moving_dataset(
          {
              .axes = {along_axis(), {"others", other_parts}},
              // GoogLeNet's first inception module, ViT's class token, and U-Net's first skip connection.
              .layers = "shape=1x64x28x28:axis=1:others=128x32x32 shape=1x1x768:axis=1:others=196 "
                        "shape=1x512x56x56:axis=1:others=512",
              .large = "dtype=u8:fill=distinct:shape=46349x46000:axis=1:others=351 "
                       "dtype=u8:fill=distinct:shape=2x1031x1021:others=4090x7",
          },
          finish_concat));
  registry.add(
      "split",
      moving_dataset(
          {
              .axes = {along_axis(), {"others", other_parts}},
              // ShuffleNet V2's channels, and GPT-2's queries, keys and values.
              .layers = "shape=1x116x28x28:axis=1:sizes=58x58 shape=1x1024x2304:axis=2:sizes=768x768x768",
              .large = "dtype=u8:fill=distinct:shape=46349x46351:axis=1:sizes=46000x351 "
                       "dtype=u8:fill=distinct:shape=4099x1031x1021:sizes=2x4090x7",
          },
          finish_split));
}

}  // namespace opcts::datasets
