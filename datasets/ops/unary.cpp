#include "opcts/core/ops/unary.hpp"

#include <algorithm>

#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/number_fills.hpp"
#include "opcts/datasets/ranked_tables.hpp"

namespace opcts::datasets {
namespace {

std::vector<Axis> parameter_axes(const std::string& op) {
  if (op == "leaky_relu") return {{"alpha", "0.01 0.2 0.5 1.7 -0.3"}};
  if (op == "elu") return {{"alpha", "1 0.3 1.6732632 -2"}};
  if (op == "hard_sigmoid") return {{"alpha", "0.2 0.16666667 0.5 -0.07"}, {"beta", "0.5 0.6 0.25"}};
  if (op == "gelu") return {{"form", "erf tanh"}};
  if (op != "clip") return {};
  return {{"limits",
           "min=0:max=6*2 min=-1:max=1 min=-0.3:max=2.7 min=3 max=5 min=none min=-90:max=-2 min=7:max=100 "
           "min=5:max=2"}};
}

// Each function meets every 16-bit float, and as many f32 values from all over the range.
std::string swept(const std::string& op) {
  const std::string dtypes = "dtype=f16 dtype=bf16 dtype=f32";
  if (op == "gelu") return crossed(dtypes, "form=erf form=tanh");
  return op == "clip" ? crossed(dtypes, "min=0:max=6") : dtypes;
}

void finish(Case& test, const Row& row) { test.set("shape", ranked_shape(test, row)); }

std::vector<Tensor> inputs(const FillRequest& request) {
  const TensorInfo& info = request.signature.inputs[0];
  const std::string& op = request.test.op();
  if (request.fill == "real" && (op == "log" || op == "sqrt"))
    return {drawn_tensor(info, [&](Index) { return sized(-6, 6, request.random); })};
  return {number_fill(info, request.fill, request.random)};
}

}  // namespace

void add_unary(Registry<Dataset>& registry) {
  for (const std::string& op : unary_operators()) {
    const bool takes_bytes = std::ranges::count(contracts().at(op).dtypes, DType::s8) > 0;
    // After ResNet-50's first and last convolution, and in BERT-base's feed-forward block.
    std::vector<Table> tables =
        ranked_tables(parameter_axes(op), "c=2048:h=7:w=7 c=64:h=112:w=112 rank=3:h=128:w=3072",
                      large_tensors(takes_bytes ? "fill=sweep:dtype=s8" : "fill=sweep"));
    tables.push_back(sweep_table(swept(op)));
    tables.push_back(tuned_ranked_table("vector", 8, parameter_axes(op)));
    registry.add(op, {std::move(tables), finish, inputs});
  }
}

}  // namespace opcts::datasets
