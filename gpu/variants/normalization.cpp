#include "opcts/core/ops/normalization.hpp"

#include "opcts/core/elementwise.hpp"
#include "opcts/gpu/elementwise_launch.hpp"
#include "opcts/gpu/row_launches.hpp"
#include "opcts/gpu/variant.hpp"

// Two statistics of each row go to scratch, the second around the first, and then each element uses them.
namespace opcts::gpu {
namespace {

std::vector<TensorInfo> two_statistics(const Folding& folding) {
  const TensorInfo each{folding.rows(), DType::f32};
  return {each, each};
}

Launches fold_twice(const Job& job, const Folding& folding, const Box& part, Fold first, Fold second) {
  const View centre = job.scratch(0);
  const View spread = job.scratch(1);
  Launches launches;
  append_fold(launches, job, first, folding, folding.rows_of(part), spread, centre, centre);
  append_fold(launches, job, second, folding, folding.rows_of(part), centre, spread, spread);
  return launches;
}

Launches softmax(const Job& job, const Box& part) {
  const Softmax params = Softmax::from(job.test);
  const Dims shape = job.test.shape();
  Launches launches = fold_twice(job, params.folding(shape), part, Fold::maximum, Fold::exp_sum);
  launches.push_back(Portable(job, "softmax", part, Axes::any_rank)
                         .in("src", job.input())
                         .in("maxima", stretched(job.scratch(0), shape))
                         .in("sums", stretched(job.scratch(1), shape))
                         .out("dst", job.output())
                         .index("logarithm", params.logarithm ? 1 : 0));
  return launches;
}

// Every view broadcasts to the input.
Launch normalize(const Job& job, const Box& part, const View& mean, const View& variance, const View& scale,
                 const View& bias, float epsilon) {
  const Dims shape = job.test.shape();
  return Portable(job, "normalize", part, Axes::any_rank)
      .in("src", job.input())
      .in("mean", stretched(mean, shape))
      .in("variance", stretched(variance, shape))
      .in("scale", stretched(scale, shape))
      .in("bias", stretched(bias, shape))
      .out("dst", job.output())
      .real("epsilon", epsilon)
      .index("has_bias", job.inputs.size() > 2 ? 1 : 0);
}

Launches layer_norm(const Job& job, const Box& part) {
  const LayerNorm params = LayerNorm::from(job.test);
  const Folding folding = params.folding(job.test.shape());
  Launches launches = fold_twice(job, folding, part, Fold::mean, Fold::variance);
  // With no bias the scale stands in, unread, so that one program serves both.
  const View bias = job.input(job.inputs.size() > 2 ? 2 : 1);
  launches.push_back(
      normalize(job, part, job.scratch(0), job.scratch(1), job.input(1), bias, params.epsilon));
  if (!params.statistics) return launches;
  launches.push_back(Portable(job, "layer_statistics", folding.rows_of(part), Axes::any_rank)
                         .in("mean", job.scratch(0))
                         .in("variance", job.scratch(1))
                         .out("dst_mean", job.output(1))
                         .out("dst_inverse", job.output(2))
                         .real("epsilon", params.epsilon));
  return launches;
}

Launches batch_norm(const Job& job, const Box& part) {
  const BatchNorm params = BatchNorm::from(job.test);
  const TensorInfo& input = job.inputs[0].info;
  const Dims channels = along_axis(input.shape, BatchNorm::channel_axis(input));
  const auto list = [&](int index) { return stretched_list(job.input(index), channels, channels); };
  if (!params.training) return {normalize(job, part, list(3), list(4), list(1), list(2), params.epsilon)};

  const Folding folding = BatchNorm::folding(input);
  Launches launches = fold_twice(job, folding, part, Fold::mean, Fold::variance);
  launches.push_back(normalize(job, part, job.scratch(0), job.scratch(1), list(1), list(2), params.epsilon));
  for (const int statistic : {0, 1}) {
    launches.push_back(Portable(job, "running_statistic", folding.rows_of(part), Axes::any_rank)
                           .in("old", list(3 + statistic))
                           .in("batch", job.scratch(statistic))
                           .out("dst", job.output(1 + statistic))
                           .real("momentum", params.momentum));
  }
  return launches;
}

template <class Params>
std::vector<TensorInfo> row_scratch(const Job& job) {
  return two_statistics(Params::from(job.test).folding(job.test.shape()));
}

std::vector<TensorInfo> batch_scratch(const Job& job) {
  return job.test.flag("training") ? two_statistics(BatchNorm::folding(job.inputs[0].info))
                                   : std::vector<TensorInfo>();
}

}  // namespace

void add_normalization(Registry<Variant>& registry) {
  for (const char* op : {"softmax", "log_softmax"})
    add_variant(registry, {.op = op, .scratch = row_scratch<Softmax>, .launches = softmax});
  add_variant(registry, {.op = "layer_norm", .scratch = row_scratch<LayerNorm>, .launches = layer_norm});
  add_variant(registry, {.op = "batch_norm", .scratch = batch_scratch, .launches = batch_norm});
}

}  // namespace opcts::gpu
