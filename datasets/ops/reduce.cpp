#include "opcts/core/ops/reduce.hpp"

#include <algorithm>

#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/number_fills.hpp"
#include "opcts/datasets/patterns.hpp"
#include "opcts/datasets/ranked_tables.hpp"
#include "opcts/datasets/sum_fills.hpp"

namespace opcts::datasets {
namespace {

// `over` names several axes of any rank, and `along` one.
Integers picked_axes(const Row& row, int rank) {
  const std::string_view over = row.word("over");
  if (over.empty()) return {picked_axis(row, rank)};
  Integers axes;
  for (int axis = rank - 1; axis >= 0; --axis) {
    if ((over == "inner" && axis >= rank - 2) || (over == "outer" && axis < 2) ||
        (over == "alternate" && axis % 2 == 0) || (over == "ends" && (axis == 0 || axis == rank - 1)))
      axes.push_back(over == "inner" ? axis - rank : axis);
  }
  return axes;
}

void finish(Case& test, const Row& row) {
  const Dims shape = ranked_shape(test, row);
  test.set("shape", shape);
  if (Reduce::from(test).finds_index()) {
    set_axis(test, row, shape.rank());
    require_long_enough(Reduce::from(test).folding(shape), row);
  } else if (!test.has("axes")) {
    test.set("axes", picked_axes(row, shape.rank()));
  }
}

std::vector<Tensor> inputs(const FillRequest& request) {
  const TensorInfo& info = request.signature.inputs[0];
  const Reduce params = Reduce::from(request.test);
  if (!params.adds()) return {pattern_fill(info, request.fill, request.random)};
  const Index terms = std::max<Index>(params.folding(info.shape).row_length(), 1);
  if (is_float(info.dtype)) return {SumFill(request, terms).first_factor(info)};
  if (request.fill == "real" && params.function == Reduce::Function::sum)
    return {number_fill(info, "real", request.random)};
  // No sum overflows: ONNX does not say how wide a mean's is.
  const double most = std::min(request.fill == "real" ? 0x1p52 : 99,
                               decode(info.dtype, highest_bits(info.dtype)) / 2 / terms);
  return {drawn_tensor(info, [&](Index) {
    const double size = 1 + most * fraction(request.random);
    return traits(info.dtype).is_signed ? with_random_sign(size, request.random) : size;
  })};
}

}  // namespace

void add_reduce(Registry<Dataset>& registry) {
  for (std::size_t i = 0; i < reduce_operators().size(); ++i) {
    const Reduce params{static_cast<Reduce::Function>(i)};
    std::vector<Axis> axes{{"keepdims", "1 0"}};
    std::string reduced = "along=-1*3 along=1*2 along=0 along=2 along=-2 along=4";
    if (params.finds_index()) {
      axes.insert(axes.end(), {{"last", "0 1"}, {"shortest", "4"}, {"fill", "all*30 negative lowest nan"}});
    } else {
      reduced += " over=inner*2 over=outer over=alternate over=ends axes=all axes=none";
    }
    // A device may lack what the last two need, and skips should be rare.
    if (params.adds()) axes.emplace_back("fill", "all*40 nonfinite subnormal");
    axes.emplace_back("reduced", reduced);
    // ImageNet's logits, a segmentation's classes, and MobileNet's last feature map.
    std::string layers = "rank=2:h=8:w=1000 along=1:c=21:h=128:w=128";
    if (!params.finds_index()) layers += " over=inner:c=1280:h=7:w=7";
    std::vector<Table> tables = ranked_tables(
        axes, layers,
        large_tensors(params.adds() ? "fill=exact:along=-1" : "fill=distinct:dtype=u8:along=-1"));
    tables.push_back(long_rows_table(axes));
    if (params.adds()) {
      tables.push_back(tuned_ranked_table("teams", 24, axes));
      // Few rows, which are summed in pieces first.
      tables.push_back(tuned_table(
          "teams", 4, ranked_axes({{"row", "rank=1:w=32772:along=0 rank=2:h=1030:w=36:along=0"}})));
      // Rows so wide that one too many lies outside the memory.
      tables.push_back(tuned_table(
          "teams", 6,
          ranked_axes({{"row", crossed("along=0 along=1",
                                       "rank=2:h=5:w=2404:memory=host:padding=auto:view=none")}})));
    }
    registry.add(reduce_operators()[i], {std::move(tables), finish, inputs});
  }
}

}  // namespace opcts::datasets
