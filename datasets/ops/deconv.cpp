#include "opcts/core/ops/deconv.hpp"

#include <algorithm>
#include <cmath>

#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/sliding_axes.hpp"
#include "opcts/datasets/standard_tables.hpp"
#include "opcts/datasets/sum_fills.hpp"

namespace opcts::datasets {
namespace {

// A multiplier of 1 shows a single term, one of 1/4 makes ties to round, and the others are as a calibrated
// network has them: `calibrated` sizes out_scale to full-range data.
const Axis dtypes(
    "dtype",
    "f32*5 f16*4 bf16*2 dtype=qu8:zero=131:weight_zero=120:out_zero=125 "
    "dtype=qu8:scale=0.047:zero=255:weight_scale=0.013:weight_zero=128:out_zero=140:calibrated=tensor "
    "dtype=qu8:scale=0.02:zero=97:weight_zero=133:out_zero=118:calibrated=channels "
    "dtype=qs8:scale=0.0625:weight_scale=0.125:out_scale=0.03125 "
    "dtype=qs8:scale=0.11:zero=-7:weight_zero=5:out_zero=-11:calibrated=tensor "
    "dtype=qs8:scale=0.03:zero=12:out_zero=3:calibrated=channels");

// `c` and `outputs` count the channels of one group.
void finish(Case& test, const Row& row) {
  const Sliding sliding = Sliding::from(test);
  const auto [n, c, h, w] = image_of_windows(row, sliding);
  require_dense(sliding, {h, w}, {sliding.rows().covered_extent(h), sliding.columns().covered_extent(w)});
  const Index groups = test.integer("groups");
  const Index channels = row.number("outputs") * groups;
  set_image(test, {n, c * groups, h, w});
  test.set("channels", channels);

  const std::string_view calibrated = row.word("calibrated");
  if (calibrated.empty() || !is_quantized(test.dtype())) return;
  if (calibrated == "channels") {
    Reals scales(channels);
    for (Index channel = 0; channel < channels; ++channel)
      scales[channel] = static_cast<float>(7 + channel * 5 % 11) / 1000;
    test.set("weight_scale", scales);
  }
  const double full_range_sum = 150 * std::sqrt(std::max<Index>(c, 1) * sliding.most_covering_taps());
  const double out_scale = full_range_sum * test.reals("scale")[0] * test.reals("weight_scale")[0];
  test.set("out_scale", Reals{static_cast<float>(std::ceil(out_scale * 1000) / 1000)});
}

// Keeps, for each output channel, taps that never meet, each from one input channel.
Tensor impulses_of(const Tensor& weights, const Deconv& params, Random& random) {
  const TensorInfo& info = weights.info();
  const Index group_inputs = info.shape[0] / params.groups;
  const Dims strides = to_nchw(dense_strides(info.shape), info.layout);
  Tensor impulses(info);
  fill_bits(impulses.bytes(), element_size(info.dtype), info.zero_bits());
  if (group_inputs == 0) return impulses;
  for_each_point(Box::whole({params.groups, info.image().c}), [&](const Dims& output) {
    for (const Size2 tap : taps_that_never_meet(params.sliding(info), random)) {
      const Index kept =
          dot({output[0] * group_inputs + random.below(group_inputs), output[1], tap.h, tap.w}, strides);
      impulses.set_bits(kept, weights.bits(kept));
    }
  });
  return impulses;
}

std::vector<Tensor> inputs(const FillRequest& request) {
  const Deconv params = Deconv::from(request.test);
  const std::vector<TensorInfo>& infos = request.signature.inputs;
  double multiplier = 1;
  if (is_quantized(infos[0].dtype)) {
    const Reals& weight_scales = infos[1].quantization.scales;
    multiplier = static_cast<double>(infos[0].quantization.scale()) *
                 *std::ranges::max_element(weight_scales) / params.output_quantization.scale();
  }
  SumFill fill(request, params.terms(infos[1]), multiplier);
  std::vector<Tensor> tensors;
  tensors.push_back(fill.first_factor(infos[0]));
  tensors.push_back(fill.factor(infos[1]));
  if (fill.is_impulse()) tensors[1] = impulses_of(tensors[1], params, request.random);
  if (infos.size() > 2) tensors.push_back(fill.bias(infos[2]));
  return tensors;
}

}  // namespace

void add_deconv(Registry<Dataset>& registry) {
  const Axis bias("bias", "0 1");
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
  registry.add("deconv", {std::move(tables), finish, inputs});
}

}  // namespace opcts::datasets
