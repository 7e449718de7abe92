#include "opcts/datasets/weighted_sums.hpp"

#include <algorithm>
#include <cmath>

#include "opcts/core/number.hpp"
#include "opcts/datasets/standard_tables.hpp"
#include "opcts/datasets/sum_fills.hpp"

namespace opcts::datasets {
namespace {

// Raw sums have room for data over the whole range.
constexpr double raw_multiplier = 0x1p-24;

// What takes a quantized sum to the output's steps, in the channel where it is largest.
double multiplier_of(const Signature& signature) {
  const TensorInfo& output = signature.outputs[0];
  if (!is_quantized(output.dtype)) return is_float(output.dtype) ? 1 : raw_multiplier;
  return static_cast<double>(signature.inputs[0].quantization.scale()) *
         std::ranges::max(signature.inputs[1].quantization.scales) / output.quantization.scale();
}

}  // namespace

// A multiplier of 1 shows a single term, one of 1/4 makes ties to round, and the others are as a calibrated
// network has them: `calibrated` sizes out_scale to full-range data.
Axis weighted_sum_dtypes(std::string_view further) {
  return {"dtype",
          "f32*5 f16*4 bf16*2 dtype=qu8:zero=131:weight_zero=120:out_zero=125 "
          "dtype=qu8:scale=0.047:zero=255:weight_scale=0.013:weight_zero=128:out_zero=140:calibrated=tensor "
          "dtype=qu8:scale=0.02:zero=97:weight_zero=133:out_zero=118:calibrated=channels "
          "dtype=qs8:scale=0.0625:weight_scale=0.125:out_scale=0.03125 "
          "dtype=qs8:scale=0.11:zero=-7:weight_zero=5:out_zero=-11:calibrated=tensor "
          "dtype=qs8:scale=0.03:zero=12:out_zero=3:calibrated=channels " +
              std::string(further)};
}

void calibrate(Case& test, const Row& row, Index channels, Index terms) {
  const std::string_view calibrated = row.word("calibrated");
  if (calibrated.empty() || !is_quantized(test.dtype())) return;
  if (calibrated == "channels") {
    // Each scale lengthens the case's name.
    if (channels > 4096) refuse("too many channels for a scale each");
    Reals scales(channels);
    for (Index channel = 0; channel < channels; ++channel)
      scales[channel] = static_cast<float>(7 + channel * 5 % 11) / 1000;
    test.set("weight_scale", scales);
  }
  const double full_range_sum = 150 * std::sqrt(std::max<Index>(terms, 1));
  const double out_scale = full_range_sum * test.reals("scale")[0] * test.reals("weight_scale")[0];
  test.set("out_scale", Reals{static_cast<float>(std::ceil(out_scale * 1000) / 1000)});
}

std::vector<Tensor> weighted_sum_inputs(const FillRequest& request, Index terms,
                                        const ImpulseChoice& impulses) {
  const std::vector<TensorInfo>& infos = request.signature.inputs;
  SumFill fill(request, terms, multiplier_of(request.signature));
  std::vector<Tensor> tensors;
  tensors.push_back(fill.first_factor(infos[0]));
  Tensor& weights = tensors.emplace_back(fill.factor(infos[1]));
  if (fill.is_impulse() && weights.size() > 0) {
    Tensor sparse(infos[1]);
    fill_bits(sparse.bytes(), element_size(sparse.dtype()), infos[1].zero_bits());
    impulses([&](Index kept) { sparse.set_bits(kept, weights.bits(kept)); });
    weights = std::move(sparse);
  }
  if (infos.size() > 2) tensors.push_back(fill.bias(infos[2]));
  return tensors;
}

std::vector<Table> tile_tables(const std::vector<Axis>& axes, const std::vector<Axis>& long_sums) {
  std::vector<Table> tables;
  const auto add = [&](const char* variant, std::string_view columns, const Axis& dtypes) {
    std::vector<Table> own{side_table(variant, 32, {8e4, 15e5}, axes)};
    if (!long_sums.empty())
      own.push_back(side_table(fmt::format("{} shares", variant), 6, {4e5, 8e6}, long_sums));
    for (Table& table : own) {
      table.axes.insert(table.axes.end(), {{"outputs", columns}, dtypes, {"runs", "1"}});
      table.variant = variant;
      tables.push_back(std::move(table));
    }
  };
  const std::string_view around_64 = "48 56 63 64 65 72";
  const std::string_view around_128 = "72 96 127 128 129 136";
  add("tiled_64x64", around_64, weighted_sum_dtypes());
  add("tiled_128x64", around_64, {"dtype", "f32"});
  add("tiled_128x128", around_128, {"dtype", "f32"});
  add("mma_64x64", around_64, {"dtype", "f16 bf16"});
  add("mma_128x64", around_64, {"dtype", "f16 bf16"});
  add("mma_128x128", around_128, {"dtype", "f16 bf16"});
  return tables;
}

}  // namespace opcts::datasets
