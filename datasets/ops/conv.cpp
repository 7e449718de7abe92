#include "opcts/core/ops/conv.hpp"

#include <algorithm>

#include "opcts/datasets/sliding_axes.hpp"
#include "opcts/datasets/standard_tables.hpp"
#include "opcts/datasets/weighted_sums.hpp"

namespace opcts::datasets {
namespace {

// `c` and `outputs` count the channels of one group. With `depthwise`, each of the c channels is a group,
// and has that many outputs.
void finish(Case& test, const Row& row) {
  const Sliding sliding = Sliding::from(test);
  const auto [n, c, h, w] = image_for_windows(row, sliding);
  require_dense(sliding, {sliding.rows().positions(h), sliding.columns().positions(w)}, {h, w});
  const Index multiplier = row.number("depthwise", 0);
  if (multiplier > 0) test.set("groups", c);
  const Index groups = test.integer("groups");
  const Index group_inputs = multiplier > 0 ? 1 : c;
  const Index channels = (multiplier > 0 ? multiplier : row.number("outputs")) * groups;
  set_image(test, {n, group_inputs * groups, h, w});
  test.set("channels", channels);
  calibrate(test, row, channels, group_inputs * sliding.taps());
}

std::vector<Tensor> inputs(const FillRequest& request) {
  const TensorInfo& weights = request.signature.inputs[1];
  const Index terms = Conv::terms(weights);
  return weighted_sum_inputs(request, terms, [&](const auto& keep) {
    for (Index filter = 0; filter < weights.shape[0]; ++filter)
      keep(filter * terms + request.random.below(terms));
  });
}

constexpr std::string_view resnet_50 =
    "kernel=7:stride=2:pad=3:c=3:h=224:w=224:outputs=64 kernel=1:c=64:h=56:w=56:outputs=256 "
    "kernel=3:pad=1:c=64:h=56:w=56:outputs=64 kernel=3:stride=2:pad=1:c=128:h=56:w=56:outputs=128 "
    "kernel=1:stride=2:c=512:h=28:w=28:outputs=1024 kernel=3:pad=1:c=256:h=14:w=14:outputs=256 "
    "kernel=1:c=2048:h=7:w=7:outputs=512 kernel=3:pad=1:c=512:h=7:w=7:outputs=512 ";
// The second is version 2's, with TensorFlow's uneven pad.
constexpr std::string_view mobilenet =
    "kernel=3:pad=1:bias=1:depthwise=1:c=32:h=112:w=112 "
    "kernel=3:stride=2:pad=0x0x1x1:bias=1:depthwise=1:c=144:h=56:w=56 "
    "kernel=3:pad=1:bias=1:depthwise=1:c=512:h=14:w=14 kernel=1:bias=1:c=32:h=112:w=112:outputs=64 ";
// With three groups.
constexpr std::string_view shufflenet =
    "kernel=3:stride=2:pad=1:c=3:h=224:w=224:outputs=24 kernel=1:groups=3:c=80:h=28:w=28:outputs=20 "
    "kernel=3:pad=1:depthwise=1:c=60:h=28:w=28 kernel=1:groups=3:c=80:h=7:w=7:outputs=320 ";
constexpr std::string_view deeplab = "kernel=3:pad=6:dilation=6:c=320:h=33:w=33:outputs=256";

}  // namespace

void add_conv(Registry<Dataset>& registry) {
  const Axis bias("bias", "0 1");
  const Axis dtypes = weighted_sum_dtypes(raw_dtypes);
  std::vector<Table> tables = standard_tables({
      .axes = image_axes({"kernel", "stride", "pad", "dilation"},
                         {{"outputs", "1 2 3 4 5 8 9 16 17 33"},
                          {"grouping", "groups=1*5 groups=2 groups=3 depthwise=1*2 depthwise=2"},
                          bias,
                          dtypes}),
      .layers = fmt::format("{}{}{}{}", resnet_50, mobilenet, shufflenet, deeplab),
      .large = "fill=exact:kernel=1:c=32:h=8209:w=8191:outputs=2 "
               "fill=exact:layout=nhwc:kernel=1:n=3:c=64:h=4733:w=4729",
  });
  std::ranges::find(tables, "layers", &Table::name)->axes.push_back(dtypes);
  tables.push_back(side_table(
      "long sums", 16, {1e5, 1e6},
      {{"sum", "kernel=3:pad=1:c=512:h=4:w=4 kernel=1:c=4608:h=2:w=3 kernel=4:stride=2:pad=1:c=289:h=6:w=4"},
       {"outputs", "1 4 9"},
       bias,
       dtypes}));
  const std::vector<Table> tiles = tile_tables(
      {{"window",
        "kernel=1*3 kernel=1:stride=2x1 kernel=3:pad=1 kernel=2x3:stride=1x2:pad=1x0x0x2:dilation=2x1"},
       {"pixels", "n=2:h=8:w=8 h=3:w=43 h=17:w=8 n=3:h=5:w=9 n=2:h=9:w=8"},
       {"c", "3 8 16 17 32 40 72"},
       {"groups", "1*4 2"},
       bias},
      {{"sum",
        "kernel=3:pad=1:n=2:c=136:h=3:w=2 kernel=2x3:stride=1x2:groups=2:c=187:h=2:w=3 "
        "kernel=1:c=1096:h=2:w=4"},
       bias});
  tables.insert(tables.end(), tiles.begin(), tiles.end());
  tables.push_back(side_table(
      "depthwise", 36, {3e4, 3e5},
      {{"window",
        "kernel=3:pad=1*3 kernel=3:stride=2:pad=0x0x1x1*2 kernel=5:stride=1x3:pad=2x1x0x2 kernel=7:pad=3"},
       {"depthwise", "1*4 2"},
       {"n", "1 2"},
       {"c", "1 4 5 8 12 32"},
       {"h", "3 4 5 8 9 17"},
       {"w", "1 4 7 9"},
       bias,
       weighted_sum_dtypes()}));
  tables.back().variant = "depthwise";
  registry.add("conv", {std::move(tables), finish, inputs});
}

}  // namespace opcts::datasets
