#include "opcts/core/ops/matmul.hpp"

#include <algorithm>

#include "opcts/core/text.hpp"
#include "opcts/datasets/standard_tables.hpp"
#include "opcts/datasets/weighted_sums.hpp"

// matmul and gemm. A row has the variables rows, depth and outputs.
namespace opcts::datasets {
namespace {

// `batch` is a list of extents, or empty for a lone matrix, or `vector`.
Dims shape_of(std::string_view batch, Index rows, Index columns, bool transposed, Index depth) {
  if (batch == "vector") return {depth};
  Integers shape;
  for (const std::string_view extent : split(batch, 'x')) {
    if (!extent.empty()) shape.push_back(std::stoll(std::string(extent)));
  }
  shape.insert(shape.end(), {transposed ? columns : rows, transposed ? rows : columns});
  return Dims(shape);
}

void finish_matmul(Case& test, const Row& row) {
  const Index depth = row.number("depth");
  const Index columns = row.word("right") == "vector" ? 1 : row.number("outputs");
  test.set("shape",
           shape_of(row.word("left"), row.number("rows"), depth, test.flag("transpose_input"), depth));
  test.set("weights", shape_of(row.word("right"), depth, columns, test.flag("transpose_weights"), depth));
  calibrate(test, row, columns, depth);
}

void finish_gemm(Case& test, const Row& row) {
  finish_matmul(test, row);
  const Index rows = row.number("rows");
  const Index columns = row.number("outputs");
  const std::string_view added = row.word("added");
  if (added == "scalar" || added == "1") test.set_text("bias", added);
  if (added == "vector") test.set("bias", columns);
  if (added == "row") test.set("bias", Dims{1, columns});
  if (added == "column") test.set("bias", Dims{rows, 1});
  if (added == "matrix") test.set("bias", Dims{rows, columns});
}

std::vector<Tensor> inputs(const FillRequest& request) {
  const Matmul params = Matmul::from(request.test);
  const Matrices weights = params.right(request.signature.inputs[1].shape);
  std::vector<Tensor> tensors = weighted_sum_inputs(request, weights.rows, [&](const auto& keep) {
    for_each_point(Box::whole({weights.batch.product(), weights.columns}), [&](const Dims& at) {
      const Index k = request.random.below(weights.rows);
      keep(at[0] * weights.rows * weights.columns +
           (params.transpose_weights ? at[1] * weights.rows + k : k * weights.columns + at[1]));
    });
  });
  // All bits set are a NaN, which shows if a bias that must stay unread is multiplied by 0.
  if (params.beta == 0 && tensors.size() > 2) std::ranges::fill(tensors[2].bytes(), std::byte{0xff});
  return tensors;
}

std::vector<Table> product_tables(const std::vector<Axis>& own, const Axis& dtypes, std::string layers) {
  const auto with_own = [&](std::vector<Axis> axes) {
    axes.insert(axes.end(), {{"transpose_input", "0*2 1"}, {"transpose_weights", "0 1"}});
    axes.insert(axes.end(), own.begin(), own.end());
    return axes;
  };
  std::vector<Table> tables = standard_tables({
      .axes =
          with_own({{"rows", "1 2 3 5 8 17 33"}, {"depth", tail_extents}, {"outputs", tail_extents}, dtypes}),
      .empty = "rows=0 depth=0 outputs=0",
      .thin = "rows=65537:depth=1:outputs=1 rows=1:depth=1:outputs=65539 rows=1:depth=65543:outputs=1 "
              "dtype=f16:rows=2053:depth=2:outputs=1 dtype=f16:rows=1:depth=2:outputs=2063 "
              "grid=x:rows=151:depth=2:outputs=149 grid=y:rows=151:depth=2:outputs=149 "
              "grid=z:rows=151:depth=2:outputs=149",
      .layers = std::move(layers),
      .large =
          "fill=exact:rows=67108879:depth=32:outputs=2 fill=exact:transpose_input=1:rows=67108879:depth=64",
  });
  std::ranges::find(tables, "layers", &Table::name)->axes.push_back(dtypes);
  tables.push_back(
      side_table("long sums", 16, {1e5, 1e6},
                 with_own({{"depth", "768 3072 4609"}, {"rows", "1 5"}, {"outputs", "1 4 9"}, dtypes})));
  const std::vector<Table> tiles =
      tile_tables(with_own({{"rows", "65 72 127 128 129 136"}, {"depth", "3 8 16 17 32 40 72 136"}}),
                  with_own({{"rows", "3 9 66"}, {"depth", "1096 1301"}}));
  tables.insert(tables.end(), tiles.begin(), tiles.end());
  // Sums that take a work-item one turn and several: first by vectors, then by elements.
  for (std::vector<Axis> axes : {std::vector<Axis>{{"depth", "8 40 264 1096"},
                                                   {"outputs", "8 24 72 136"},
                                                   {"transpose_input", "0"},
                                                   {"padding", "auto"},
                                                   {"view", "none"}},
                                 std::vector<Axis>{{"depth", "7 41 1301"}, {"outputs", "8 37 139"}}}) {
    axes.insert(axes.end(), {{"rows", "1*2 3 4 5 16"}, {"runs", "1"}, dtypes});
    tables.push_back(side_table("few_rows", 32, {2e5, 15e5}, with_own(std::move(axes))));
    tables.back().variant = "few_rows";
  }
  return tables;
}

// About the shortest sums that a variant splits, which a simulator has time for. The columns end within a
// four.
Table least_split_table(const std::string& variant, std::string_view sums) {
  Table table = side_table(variant + " least split", 2, {1e5, 1e6},
                           {{"sum", sums},
                            {"rows", "2 3"},
                            {"outputs", "41 42"},
                            {"added", "vector matrix"},
                            {"transpose_weights", "1"},
                            {"margins", "none"},
                            {"cut", "none"}});
  table.variant = variant;
  return table;
}

}  // namespace

void add_matmul(Registry<Dataset>& registry) {
  const Axis batches(
      "batches",
      "plain*4 left=2:right=2 left=3 right=2 left=2x3:right=2x3 left=2x1:right=1x3 "
      "left=3x2:right=2 left=1:right=2x2 left=2x1x2:right=3x1 left=2x1x1x3:right=1x2x1x3 "
      "left=2x2x1x1:right=2x1x2x1 "
      "left=vector right=vector left=vector:right=3 left=2:right=vector left=vector:right=vector");
  // BERT-base on 128 tokens: a projection, the two products of attention, and the feed-forward pair.
  const std::string bert =
      "left=1:rows=128:depth=768:outputs=768 "
      "left=1x12:right=1x12:transpose_weights=1:rows=128:depth=64:outputs=128 "
      "left=1x12:right=1x12:rows=128:depth=128:outputs=64 left=1:rows=128:depth=768:outputs=3072 "
      "left=1:rows=128:depth=3072:outputs=768";
  registry.add("matmul",
               {product_tables({batches}, weighted_sum_dtypes(raw_dtypes), bert), finish_matmul, inputs});

  const std::vector<Axis> scales{{"added", "none vector*2 scalar 1 row column matrix"},
                                 {"alpha", "1*5 0.25 -1.7"},
                                 {"beta", "1*5 0.35 -2 0"}};
  // The classifiers of ResNet-50, MobileNet and ShuffleNet, and BERT's pooler and feed-forward layer.
  const std::string dense_layers =
      "transpose_weights=1:added=vector:depth=2048:outputs=1000 "
      "transpose_weights=1:added=vector:depth=1024:outputs=1000 "
      "transpose_weights=1:added=vector:depth=960:outputs=1000 added=vector:rows=8:depth=768:outputs=768 "
      "transpose_weights=1:added=vector:rows=128:depth=768:outputs=3072";
  std::vector<Table> tables = product_tables(scales, weighted_sum_dtypes(), dense_layers);
  tables.push_back(least_split_table("tiled_64x64", "dtype=f32:depth=200 dtype=f16:depth=203"));
  tables.push_back(least_split_table("mma_64x64", "dtype=f16:depth=904 dtype=bf16:depth=912"));
  registry.add("gemm", {std::move(tables), finish_gemm, inputs});
}

}  // namespace opcts::datasets
