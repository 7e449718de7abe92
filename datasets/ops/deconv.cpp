#include "opcts/core/ops/deconv.hpp"

#include <algorithm>

#include "opcts/core/number.hpp"
#include "opcts/datasets/sliding_axes.hpp"
#include "opcts/datasets/standard_tables.hpp"
#include "opcts/datasets/sum_fills.hpp"
#include "opcts/datasets/weighted_sums.hpp"

namespace opcts::datasets {
namespace {

// `c` and `outputs` count the channels of one group.
void finish(Case& test, const Row& row) {
  const Sliding sliding = Sliding::from(test);
  const auto [n, c, h, w] = image_of_windows(row, sliding);
  require_dense(sliding, {h, w}, {sliding.rows().covered_extent(h), sliding.columns().covered_extent(w)});
  const Index groups = test.integer("groups");
  const Index channels = row.number("outputs") * groups;
  set_image(test, {n, c * groups, h, w});
  test.set("channels", channels);
  calibrate(test, row, channels, std::max<Index>(c, 1) * sliding.most_covering_taps());
}

// The impulses are, for each output channel, taps that never meet, each from one input channel.
std::vector<Tensor> inputs(const FillRequest& request) {
  const Deconv params = Deconv::from(request.test);
  const TensorInfo& weights = request.signature.inputs[1];
  const Index group_inputs = weights.shape[0] / params.groups;
  const Dims strides = to_nchw(dense_strides(weights.shape), weights.layout);
  Random& random = request.random;
  std::vector<Tensor> tensors = weighted_sum_inputs(request, params.terms(weights), [&](const auto& keep) {
    for_each_point(Box::whole({params.groups, weights.image().c}), [&](const Dims& output) {
      for (const Size2 tap : taps_that_never_meet(params.sliding(weights), random))
        keep(dot({output[0] * group_inputs + random.below(group_inputs), output[1], tap.h, tap.w}, strides));
    });
  });
  // One infinite weight shows whether a zero that is no input is multiplied.
  if (request.fill == "nonfinite" && tensors[1].size() > 4 * params.terms(weights))
    tensors[1].set_bits(random.below(tensors[1].size()), highest_bits(weights.dtype));
  return tensors;
}

}  // namespace

void add_deconv(Registry<Dataset>& registry) {
  const Axis bias("bias", "0 1");
  const Axis dtypes = weighted_sum_dtypes();
  std::vector<Table> tables = standard_tables({
      .axes = image_axes({"kernel", "stride", "pad", "dilation"}, {{"output_pad", "0*4 1 0x1 1x0 0x2"},
                                                                   {"outputs", "1 2 3 4 5 8 9 16 17 33"},
                                                                   {"groups", "1*4 2 3"},
                                                                   bias,
                                                                   dtypes}),
      // DCGAN's generator from its last layer back, U-Net's first and last up-convolution, and ESPCN's last
      // layer written as a transposed convolution.
      .layers = "kernel=4:stride=2:pad=1:c=128:h=32:w=32:outputs=3 "
                "kernel=4:stride=2:pad=1:c=256:h=16:w=16:outputs=128 "
                "kernel=4:stride=2:pad=1:c=1024:h=4:w=4:outputs=512 kernel=4:c=100:outputs=1024 "
                "kernel=2:stride=2:bias=1:c=1024:h=28:w=28:outputs=512 "
                "kernel=2:stride=2:bias=1:c=128:h=196:w=196:outputs=64 "
                "kernel=9:stride=3:pad=3:bias=1:c=32:h=17:w=17",
      .large = "fill=exact:kernel=1:c=32:h=8209:w=8191:outputs=2 "
               "fill=exact:layout=nhwc:kernel=1:n=3:c=64:h=4733:w=4729",
  });
  std::ranges::find(tables, "layers", &Table::name)->axes.push_back(dtypes);
  // Sums of up to 4,608 terms, in which a bound that grows with the length could hide one.
  tables.push_back(side_table(
      "long sums", 16, {1e5, 1e6},
      {{"sum", "kernel=3:pad=1:c=512:h=4:w=4 kernel=1:c=4608:h=2:w=3 kernel=4:stride=2:pad=1:c=577:h=3:w=2"},
       {"outputs", "1 4 7"},
       bias,
       dtypes}));
  const std::vector<Table> tiles = tile_tables(
      {{"window",
        "kernel=2:stride=2 kernel=1 kernel=3x4:stride=1x2:pad=1x1x1x2 "
        "kernel=2x3:stride=3x1:dilation=1x2:output_pad=1x0:pad=0x2x0x1"},
       {"pixels", "n=2:h=8:w=8 h=3:w=43 n=3:h=5:w=9 h=9:w=8"},
       {"c", "3 8 16 17 32 40"},
       {"groups", "1*4 2"},
       bias},
      {{"sum", "kernel=3:stride=2x1:pad=1:n=2:c=200:h=2:w=3 kernel=2x3:stride=3x1:c=371:h=2:w=2"}, bias});
  tables.insert(tables.end(), tiles.begin(), tiles.end());
  // Phases that no tap reaches across, and dilations that differ where both axes have several taps.
  const std::vector<Table> uneven =
      tile_tables({{"window",
                    "kernel=3x2:stride=1x3 kernel=1x2:stride=1x3 kernel=3x2:dilation=2x1:pad=1x0x1x0 "
                    "kernel=2x3:dilation=1x3"},
                   {"pixels", "h=5:w=4 n=2:h=3:w=11"},
                   {"c", "8 12"},
                   bias});
  for (Table table : uneven) {
    table.name += " uneven";
    table.axes.emplace_back("fill", "all nonfinite");
    table.quick.rows /= 8;
    table.full.rows /= 8;
    tables.push_back(std::move(table));
  }
  // Each tile has its own code for infinite weights, and elsewhere that fill is rare.
  for (Table table : tiles) {
    table.name += " nonfinite";
    table.axes.insert(table.axes.begin() + 1, {"fill", "nonfinite"});
    table.quick.rows /= 4;
    table.full.rows /= 4;
    tables.push_back(std::move(table));
  }
  // Images of more than one group's 256 cells.
  tables.push_back(side_table("narrow", 16, {6e4, 15e5},
                              {{"window",
                                "kernel=4:stride=2:pad=1 kernel=9:stride=3:pad=4 "
                                "kernel=3x5:stride=2x1:pad=1x2x0x1 kernel=1x2:stride=2"},
                               {"pixels", "h=17:w=19 h=2:w=260 h=140:w=2 n=2:h=15:w=15"},
                               {"c", "8 9 16"},
                               {"outputs", "1 2 3 4"},
                               bias,
                               dtypes}));
  tables.back().variant = "narrow";
  // Few columns, so that the infinite weight meets each, and axes whose phases differ.
  tables.push_back(side_table("narrow nonfinite", 40, {6e4, 15e5},
                              {{"window",
                                "kernel=4x3:stride=2x3:pad=1x0x0x1 kernel=3x5:stride=2x3 kernel=3:pad=1 "
                                "kernel=5x2:stride=3x1"},
                               {"pixels", "h=3:w=4 n=2:h=2:w=5"},
                               {"c", "8"},
                               {"outputs", "1*2 2"},
                               {"fill", "nonfinite"},
                               {"dtype", "f32*2 f16 bf16"}}));
  tables.back().variant = "narrow";
  registry.add("deconv", {std::move(tables), finish, inputs});
}

}  // namespace opcts::datasets
