#include <algorithm>

#include "opcts/gpu/gemm/launches.hpp"
#include "opcts/gpu/gemm/variants.hpp"

namespace opcts::gpu::gemm {
namespace {

constexpr Index items = 128;
constexpr double speed = 0.05;

// Work-items for each compute unit, above which one may take several outputs along x.
constexpr Index plenty = 1024;

Launch launch_for(const Job& job, const Problem& problem) {
  const Dims& shape = problem.dst.shape;
  const Index taps = problem.weights.shape[height];
  const bool channels_last = job.test.layout() == Layout::nhwc;
  constexpr Index wanted = 4;
  const bool takes_vectors = taps == 3 && problem.columns() == 1 &&
                             lies_in_vectors(problem.src, inner, wanted) &&
                             lies_in_vectors(problem.dst, inner, wanted);
  const Index channels_each = takes_vectors ? wanted : 1;
  const Index channels = shape[inner] * shape[last] / channels_each;
  const Index rows_each = channels_last || !specializes(job) ? 4 : 7;
  const Index bands = ceil_div(shape[height], rows_each);
  const Index lines = shape[images] * channels * bands;
  // In NHWC neighbours have different weights, which are then slow to read.
  const Index span =
      channels_last ? std::clamp<Index>(lines * shape[width] / (plenty * job.target->compute_units), 2, 8)
                    : 1;
  const Index spans = ceil_div(shape[width], span);

  Launch launch = problem_launch(job, problem, "gemm_depthwise", ceil_div(lines * spans, items), items);
  launch.define("ROWS", rows_each).define("CHANNELS", channels_each);
  if (specializes(job)) launch.define("TAPS", taps).define("STEP", problem.y.step);
  for (const Index divisor : {channels, shape[last], bands, spans}) add_divisor(launch, divisor);
  return launch.word(span).word(lines * spans).word(channels_last ? 1 : 0);
}

Objection objection(const Job& /*job*/, const Problem& problem) {
  const Index taps = problem.weights.shape[height];
  if (problem.depth() != 1) return "needs one input channel in each group";
  if (problem.weights.shape[width] != taps || (taps != 3 && taps != 5 && taps != 7))
    return "needs kernel=3, 5 or 7";
  if (problem.y.dilation != 1 || problem.x.dilation != 1) return "needs dilation=1";
  return problem.y.step <= 2 ? "" : "needs a stride of 1 or 2 along the height";
}

}  // namespace

void add_depthwise_variant(Registry<Variant>& registry, const Lowering& lowering) {
  const auto lower = lowering.problem;
  Variant variant = core_variant(lowering, "depthwise", objection);
  variant.preference = [lower](const Job& job) { return preference_for(job, lower(job), items, speed); };
  variant.launches = [lower](const Job& job, const Box& part) {
    return Launches{launch_for(job, lower(job).part(part))};
  };
  add_variant(registry, std::move(variant));
}

}  // namespace opcts::gpu::gemm
