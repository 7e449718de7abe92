#include "opcts/gpu/gemm/shares.hpp"

#include "opcts/gpu/gemm/launches.hpp"

namespace opcts::gpu::gemm {
namespace {

constexpr Index items = 128;
// As gemm_combine.cl deals them out.
constexpr Index own_columns = 4;
constexpr Index adjacent_pixels = 8;

Index pixels_of(const Problem& problem) { return problem.dst.shape.product() / problem.columns(); }

}  // namespace

TensorInfo partial_sums_info(const Problem& problem, Index shares) {
  return {{pixels_of(problem) * shares * round_up(problem.columns(), own_columns)},
          is_float(problem.src.dtype) ? DType::f32 : DType::s32};
}

void add_shares(Launch& launch, const Job& job, Index shares) {
  // With one share the kernel leaves this buffer alone.
  launch.tensor(shares > 1 ? job.scratch(static_cast<int>(job.scratches.size()) - 1) : job.output());
  add_divisor(launch, shares);
}

Launch combine(const Job& job, const Problem& problem, Index shares) {
  const Index fours = ceil_div(problem.columns(), own_columns);
  const Index groups = ceil_div(round_up(pixels_of(problem), adjacent_pixels) * fours, items);
  Launch launch = problem_launch(job, problem, "gemm_combine", groups, items);
  add_shares(launch, job, shares);
  const Dims& shape = problem.dst.shape;
  for (const Index divisor : {fours, shape[width], shape[height], shape[images]})
    add_divisor(launch, divisor);
  return launch.word(problem.batches());
}

}  // namespace opcts::gpu::gemm
