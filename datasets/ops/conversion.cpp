#include "opcts/core/ops/conversion.hpp"

#include <algorithm>
#include <cmath>

#include "opcts/core/elementwise.hpp"
#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/number_fills.hpp"
#include "opcts/datasets/ranked_tables.hpp"

namespace opcts::datasets {
namespace {

// ResNet-50's input image and last feature map.
constexpr const char* layers = "c=3:h=224:w=224 c=2048:h=7:w=7";

int bit_count(DType dtype) { return 8 * element_size(dtype); }

void finish(Case& test, const Row& row) {
  const Dims shape = ranked_shape(test, row);
  test.set("shape", shape);
  if (!row.word("along").empty()) set_axis(test, row, shape.rank());
}

// Halfway between two floats of `to`, or for an integer, at or next to a power of two.
Tensor ties_for(const TensorInfo& info, DType to, Random& random) {
  const int most = is_float(info.dtype) ? 15 : bit_count(info.dtype) - 1;
  return drawn_tensor(info, [&](Index) {
    if (!is_float(to)) {
      const double power = std::ldexp(1, random.pick(std::array{0, 7, 8, 15, 16, 31, 32, 63}));
      return with_random_sign(power + 0.5 * static_cast<double>(random.below(5) - 2), random);
    }
    const double largest = decode(to, highest_bits(to) - 1);
    const bool overflows = largest < decode(info.dtype, highest_bits(info.dtype) - 1) && random.one_in(16);
    const double below =
        overflows ? largest : round_to(to, sized(is_float(info.dtype) ? -26 : 0, most, random));
    const double tie = below + spacing(to, below) / 2;
    return traits(info.dtype).is_signed ? with_random_sign(tie, random) : tie;
  });
}

// Moves half of the ties by one of the bits that rounding drops. Each of those must decide.
Tensor near_ties_for(const TensorInfo& info, DType to, Random& random) {
  Tensor tensor = ties_for(info, to, random);
  for (Index i = 0; is_float(to) && i < tensor.size(); ++i) {
    const double size = std::abs(decode(info.dtype, tensor.bits(i)));
    if (size == 0 || std::isinf(size) || random.one_in(2)) continue;
    const int digits = is_float(info.dtype) ? traits(info.dtype).precision : std::ilogb(size) + 1;
    const int below_tie = digits - traits(to).precision - 1;
    if (below_tie <= 0) continue;
    const Bits step = Bits{1} << random.below(below_tie);
    tensor.set_bits(i, random.one_in(2) ? tensor.bits(i) + step : tensor.bits(i) - step);
  }
  return tensor;
}

std::vector<Tensor> cast_inputs(const FillRequest& request) {
  const TensorInfo& info = request.signature.inputs[0];
  const DType to = request.signature.outputs[0].dtype;
  Random& random = request.random;
  if (request.fill == "ties") return {near_ties_for(info, to, random)};
  if (request.fill != "real" || !is_float(info.dtype) || is_float(to))
    return {number_fill(info, request.fill, random)};
  // Over the output's range and a little past it.
  const int most = std::min(bit_count(to) + 1, info.dtype == DType::f16 ? 15 : 64);
  return {drawn_tensor(info, [&](Index) {
    const double size = sized(-1, most, random);
    return traits(to).is_signed || random.one_in(4) ? with_random_sign(size, random) : size;
  })};
}

std::vector<Tensor> linear_inputs(const FillRequest& request) {
  const LinearQuantization params = LinearQuantization::from(request.test);
  const std::vector<TensorInfo> infos = params.inputs(request.signature.inputs[0]);
  Random& random = request.random;
  const bool ties = request.fill == "ties";
  const Tensor scale = drawn_tensor(infos[1], [&](Index i) {
    // The largest power of two, whose reciprocal is subnormal.
    if (request.fill == "special" && i == 7)
      return std::ldexp(1, std::ilogb(decode(infos[1].dtype, highest_bits(infos[1].dtype) - 1)));
    return ties ? std::ldexp(1, -static_cast<int>(random.below(6))) : sized(-7, -1, random);
  });
  const DType stored = infos[2].dtype;
  const double low = decode(stored, lowest_bits(stored));
  const double range = decode(stored, highest_bits(stored)) - low;
  const bool has_zero = request.test.flag("zero_point");
  const Tensor zero = drawn_tensor(infos[2], [&](Index) {
    // A zero point far out in s32 would swamp most inputs.
    const double anywhere = stored == DType::s32 ? 1000 * fraction(random) : low + range * fraction(random);
    return has_zero ? anywhere : 0;
  });

  std::vector<Tensor> tensors;
  if (!is_float(infos[0].dtype) || request.fill == "special") {
    tensors.push_back(number_fill(infos[0], request.fill, random));
  } else {
    const Index run =
        params.axis ? dense_strides(infos[0].shape)[axis_within(*params.axis, infos[0].shape.rank())] : 1;
    tensors.push_back(drawn_tensor(infos[0], [&](Index element) {
      const Index i = element / run % scale.size();
      // A tenth of them saturate. Ties stay small, where every float dtype holds them.
      const double steps = ties
                               ? static_cast<double>(random.below(201) - 60) / 2
                               : low + range * (1.1 * fraction(random) - 0.05) - decode(stored, zero.bits(i));
      return steps * decode(scale.dtype(), scale.bits(i));
    }));
  }
  tensors.push_back(scale);
  if (has_zero) tensors.push_back(zero);
  return tensors;
}

Dataset linear_dataset(std::string_view targets, std::string_view source) {
  const std::vector<Axis> axes{
      {"to", targets}, {"scales", "axis=none*3 along=1*2 along=0 along=-1 along=2"}, {"zero_point", "1*3 0"}};
  std::vector<Table> tables = ranked_tables(axes, crossed(layers, fmt::format("zero_point=1:{}", source)),
                                            large_tensors(fmt::format("fill=special:along=1:{}", source)));
  tables.push_back(tuned_ranked_table("vector", 24, axes));
  return {std::move(tables), finish, linear_inputs};
}

// The standard tables tie some rows to a float dtype.
Dataset with_integers_for_floats(Dataset dataset) {
  for (Table& table : dataset.tables) {
    for (Axis& axis : table.axes) {
      for (std::string& value : axis.values) {
        if (axis.name == "dtype" && value.starts_with('f')) value = "u8";
        if (const std::size_t at = value.find("dtype=f16"); at != std::string::npos)
          value.replace(at, 9, "dtype=s16");
      }
    }
  }
  return dataset;
}

}  // namespace

void add_conversion(Registry<Dataset>& registry) {
  std::vector<Table> tables =
      ranked_tables({{"to", "f32*2 f16*2 bf16*2 u8 s8 u16 s16 u32 s32 s64"}, {"saturate", "0 1"}},
                    crossed(layers, "to=f16"), large_tensors("fill=sweep:dtype=s8:to=u8:saturate=1"));
  tables.push_back(
      sweep_table("dtype=f16:to=f32 dtype=bf16:to=f32 dtype=f16:to=bf16 dtype=bf16:to=f16 dtype=f32:to=f16 "
                  "dtype=f32:to=bf16 dtype=f16:to=s16:saturate=1 dtype=u16:to=f16"));
  tables.push_back(tuned_ranked_table("vector", 24, {{"types", "dtype=f32:to=f16 dtype=f16:to=f32"}}));
  registry.add("cast", {std::move(tables), finish, cast_inputs});
  registry.add("quantize", linear_dataset("u8*2 s8*2 u16 s16", "to=u8"));
  registry.add("dequantize", with_integers_for_floats(linear_dataset("f32*2 f16 bf16", "dtype=u8")));
}

}  // namespace opcts::datasets
