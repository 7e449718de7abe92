#include "opcts/gpu/gemm/variants.hpp"
#include "opcts/gpu/weighted_sum.hpp"

namespace opcts::gpu {
namespace {

Launches portable(const Job& job, const Box& part) {
  const Sliding sliding = Sliding::from(job.test);
  return {weighted_sum(job, "conv", part, job.input())
              .sliding(sliding)
              .index("group_outputs", job.test.integer("channels") / job.test.integer("groups"))
              .loop_turns(tap_turns(sliding, repeat_turns(job.inputs[1].info.image().c)))};
}

gemm::Problem lower(const Job& job) {
  gemm::Problem problem = gemm::grouped_images(job);
  const View weights = job.input(1).nchw();
  const Dims& strides = weights.strides;
  problem.weights = gemm::reshaped(
      weights, {1, problem.batches(), problem.columns(), weights.shape[2], weights.shape[3], problem.depth()},
      {0, problem.columns() * strides[0], strides[0], strides[2], strides[3], strides[1]});
  const Sliding sliding = Sliding::from(job.test);
  const auto reach = [](const SlidingAxis& axis) {
    return gemm::Reach{axis.stride, -axis.before, axis.dilation};
  };
  problem.y = reach(sliding.rows());
  problem.x = reach(sliding.columns());
  return problem;
}

}  // namespace

void add_conv(Registry<Variant>& registry) {
  add_variant(registry,
              {.op = "conv", .takes_half = true, .tables = requantization_tables, .launches = portable});
  const gemm::Lowering lowering{.op = "conv", .problem = lower};
  gemm::add_tile_variants(registry, lowering);
  gemm::add_depthwise_variant(registry, lowering);
}

}  // namespace opcts::gpu
