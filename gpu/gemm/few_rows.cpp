#include <algorithm>

#include "opcts/gpu/gemm/launches.hpp"
#include "opcts/gpu/gemm/variants.hpp"

// gemm_few_rows.cl says what teams are.
namespace opcts::gpu::gemm {
namespace {

constexpr Index items = 128;
constexpr Index most_rows = 16;
// Above any tile's, which would be mostly empty.
constexpr double speed = 10;
// Beyond this depth, groups that are too few to fill the device lose to tiles, whose sums are split.
constexpr Index long_sum = 8 * items * run_length;

/// How groups share a problem. It comes from the whole one, so that a cut of the window changes no sum.
struct Sharing {
  bool across;
  Index rows = 4;
  Index teams = 1;

  Sharing(const Job& job, const Problem& problem) : across(problem.weights.strides[images] == 1) {
    const Index all_rows = problem.dst.shape[width];
    if (specializes(job)) rows = all_rows == 1 ? 1 : all_rows <= 4 ? 4 : 8;
    // More teams share the rows' fetches and, across, make longer reads, but leave fewer groups.
    const Index most_teams = std::min<Index>(across ? 16 : 4, ceil_div(problem.columns(), run_length));
    while (2 * teams <= most_teams && !has_few_groups(job, problem)) teams *= 2;
  }

  Index bands(const Problem& problem) const { return ceil_div(problem.dst.shape[width], rows); }
  Index strips(const Problem& problem) const { return ceil_div(problem.columns(), teams * run_length); }
  Index groups(const Problem& problem) const { return problem.batches() * strips(problem) * bands(problem); }
  bool fetches_vectors(const Problem& problem) const {
    return lies_in_vectors(problem.src, last, run_length) &&
           lies_in_vectors(problem.weights, across ? images : last, run_length);
  }
  bool has_few_groups(const Job& job, const Problem& problem) const {
    return groups(problem) < 3 * job.target->compute_units;
  }
};

Launch launch_for(const Job& job, const Sharing& sharing, const Problem& problem) {
  Launch launch = problem_launch(job, problem, "gemm_few_rows", sharing.groups(problem), items);
  launch.define("ROWS", sharing.rows);
  for (const Index divisor : {sharing.bands(problem), sharing.strips(problem), sharing.teams})
    add_divisor(launch, divisor);
  add_setting(launch, job, "ACROSS", sharing.across);
  return add_setting(launch, job, "IS_VECTOR", sharing.fetches_vectors(problem));
}

int preference(const Job& job, const Problem& problem) {
  const Sharing sharing(job, problem);
  const bool has_idle_items = 2 * sharing.teams * problem.depth() < items * run_length;
  if (has_idle_items && !sharing.has_few_groups(job, problem)) return -1;
  const bool has_idle_units = 2 * sharing.groups(problem) < job.target->compute_units;
  // Tensor cores do better than a second band of rows, unless they must pack.
  const bool suits_mma = job.target->has("mma") && problem.src.width() == 2 && sharing.bands(problem) > 1 &&
                         sharing.fetches_vectors(problem);
  const bool yields_to_tiles = suits_mma || (has_idle_units && problem.depth() > long_sum);
  return preference_for(job, problem, items, yields_to_tiles ? 0 : speed);
}

Objection objection(const Job& /*job*/, const Problem& problem) {
  return problem.dst.shape[width] <= most_rows ? "" : "needs at most 16 rows";
}

}  // namespace

void add_few_rows_variant(Registry<Variant>& registry, const Lowering& lowering) {
  const auto lower = lowering.problem;
  Variant variant = core_variant(lowering, "few_rows", objection);
  variant.preference = [lower](const Job& job) { return preference(job, lower(job)); };
  variant.launches = [lower](const Job& job, const Box& part) {
    const Problem whole = lower(job);
    return Launches{launch_for(job, Sharing(job, whole), whole.part(part))};
  };
  add_variant(registry, std::move(variant));
}

}  // namespace opcts::gpu::gemm
