#include "opcts/gpu/gemm/variants.hpp"

namespace opcts::gpu {
namespace {

Objection objection(const Case& test, const Signature& /*signature*/) {
  const Size2 stride = test.size2("stride");
  const Size2 dilation = test.size2("dilation");
  return std::min(stride.h, dilation.h) == 1 && std::min(stride.w, dilation.w) == 1
             ? ""
             : "needs a stride or a dilation of 1 along each axis";
}

// The stride is the period: outputs that far apart have the same taps, so no inserted zero is multiplied.
gemm::Problem lower(const Job& job) {
  gemm::Problem problem = gemm::grouped_images(job);
  const View weights = job.input(1).nchw();
  const Dims& strides = weights.strides;
  problem.weights = gemm::reshaped(
      weights, {1, problem.batches(), problem.columns(), weights.shape[2], weights.shape[3], problem.depth()},
      {0, problem.depth() * strides[0], strides[1], strides[2], strides[3], strides[0]});
  const Sliding sliding = Sliding::from(job.test);
  const auto reach = [](const SlidingAxis& axis) {
    return gemm::Reach{1, axis.before, -axis.dilation, axis.stride};
  };
  problem.y = reach(sliding.rows());
  problem.x = reach(sliding.columns());
  problem.skips_border = true;
  return problem;
}

}  // namespace

void add_deconv_tuned(Registry<Variant>& registry) {
  const gemm::Lowering lowering{"deconv", objection, lower};
  gemm::add_tile_variants(registry, lowering);
  gemm::add_narrow_variant(registry, lowering);
}

}  // namespace opcts::gpu
