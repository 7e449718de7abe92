#include "opcts/core/ops/normalization.hpp"

#include <cmath>

#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/number_fills.hpp"
#include "opcts/datasets/ranked_tables.hpp"

namespace opcts::datasets {
namespace {

void finish(Case& test, const Row& row) {
  const Dims shape = ranked_shape(test, row);
  test.set("shape", shape);
  if (test.op() == "batch_norm") return;
  set_axis(test, row, shape.rank());
  require_long_enough(
      test.op() == "layer_norm" ? LayerNorm::from(test).folding(shape) : Softmax::from(test).folding(shape),
      row);
}

// - large: an exponential overflows or vanishes unless the row's maximum is taken off first
// - flat: every term is 1, so the sum is exact and one term more or less shows at any length
// - nonfinite: masks of −inf and of the lowest float, and in a few rows a NaN or +inf
std::vector<Tensor> softmax_inputs(const FillRequest& request) {
  const TensorInfo& info = request.signature.inputs[0];
  Random& random = request.random;
  const double level = with_random_sign(sized(8, 9, random), random);
  // The second is a finite mask, as transformers add it.
  constexpr std::array gaps{150, 10000};
  const Index length = Softmax::from(request.test).folding(info.shape).row_length();
  return {drawn_tensor(info, [&](Index) -> double {
    if (request.fill == "flat") return level / 64;
    const double near_zero = with_random_sign(sized(-3, 2, random), random);
    if (request.fill == "large") return level + near_zero - (random.one_in(4) ? random.pick(gaps) : 0);
    if (request.fill != "nonfinite") return near_zero;
    if (random.one_in(8 * length)) return random.one_in(2) ? NAN : INFINITY;
    if (random.one_in(3))
      return random.one_in(4) ? decode(info.dtype, lowest_bits(info.dtype) - 1) : -INFINITY;
    return near_zero;
  })};
}

// - small: the variance is near epsilon
// - offset: the mean is so far from zero that mean(x²) − mean(x)² cancels
std::vector<Tensor> norm_inputs(const FillRequest& request) {
  const std::vector<TensorInfo>& infos = request.signature.inputs;
  Random& random = request.random;
  const double spread = request.fill == "small" ? 0x1p-8 : 1;
  const double offset =
      request.fill == "offset" ? std::ldexp(1, traits(infos[0].dtype).precision / 2 - 1) : 0;
  std::vector<Tensor> tensors;
  for (std::size_t i = 0; i < infos.size(); ++i) {
    const std::string& name = request.test.contract().inputs[i];
    tensors.push_back(drawn_tensor(infos[i], [&](Index) {
      const double size = sized(-2, 2, random);
      if (name == "variance") return size * spread * spread;
      return name == "input" || name == "mean" ? offset + spread * with_random_sign(size, random)
                                               : with_random_sign(size, random);
    }));
  }
  return tensors;
}

std::vector<Table> with_long_rows(const std::string& tuned, const std::vector<Axis>& axes,
                                  const std::string& layers, std::string_view large) {
  std::vector<Table> tables = ranked_tables(axes, layers, large_tensors(large));
  tables.push_back(long_rows_table(axes));
  tables.push_back(tuned_ranked_table(tuned, 24, axes));
  return tables;
}

}  // namespace

void add_normalization(Registry<Dataset>& registry) {
  const Axis along("along", "-1*4 1*2 0 2 -2 4");
  const Axis shortest("shortest", "2");
  const Axis epsilon("epsilon", "1e-05*2 0.001 1e-12 0.1");
  for (const char* op : {"softmax", "log_softmax"}) {
    // ImageNet's logits, BERT-base's attention, and GPT-2's vocabulary.
    registry.add(op, {with_long_rows("teams", {along, shortest, {"fill", "all*30 nonfinite"}},
                                     "rank=2:h=8:w=1000 c=12:h=128:w=128 rank=2:h=2:w=50257", "fill=real"),
                      finish, softmax_inputs});
  }
  // BERT-base and ViT-L.
  registry.add(
      "layer_norm",
      {with_long_rows("teams", {along, shortest, epsilon, {"bias", "1 0"}, {"statistics", "0 1"}},
                      "bias=1:epsilon=1e-12:rank=3:h=128:w=768 bias=1:epsilon=1e-06:rank=3:h=197:w=1024",
                      "fill=real"),
       finish, norm_inputs});
  // ResNet-50's last and first.
  registry.add("batch_norm", {with_long_rows("vector",
                                             {epsilon,
                                              {"parameters", "same*3 f32"},
                                              {"mode", "training=0*4 training=1 training=1:momentum=0.25"}},
                                             "c=2048:h=7:w=7 c=64:h=112:w=112", "fill=real"),
                              finish, norm_inputs});
}

}  // namespace opcts::datasets
