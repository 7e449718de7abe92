#include <algorithm>

#include "opcts/gpu/gemm/launches.hpp"
#include "opcts/gpu/gemm/variants.hpp"

// gemm_narrow.cl says what cells and entries are.
namespace opcts::gpu::gemm {
namespace {

constexpr Index items = 128;
constexpr Index most_cells = 256;
constexpr Index most_pixels = 384;
constexpr Index most_channels = 16;
// Along one axis, for one phase.
constexpr Index most_taps = 5;
constexpr Index most_period = 64;
constexpr double speed = 0.2;
constexpr double mma_speed = 0.8;

/// The phases along one axis that have equally many taps.
struct Side {
  Index first_phase;
  Index phases;
  Index taps;
  Index first_cell;
  Index cells;

  /// Without a tap, a phase still takes the room of one.
  Index held_taps() const { return std::max<Index>(taps, 1); }
};

std::vector<Side> sides_of(const Problem& problem, Axis axis) {
  const Reach& reach = problem.reach(axis);
  const Index kernel = problem.weights.shape[axis];
  const Index longer = kernel % reach.period;
  const Index first_cell = reach.origin / reach.period;
  const Index cells = (reach.origin + problem.dst.shape[axis] - 1) / reach.period + 1 - first_cell;
  std::vector<Side> sides{{longer, reach.period - longer, kernel / reach.period, first_cell, cells}};
  if (longer > 0) sides.push_back({0, longer, kernel / reach.period + 1, first_cell, cells});
  return sides;
}

// Of the rectangles that fit a group, the one that covers the cells in the fewest; of those the widest.
Size2 best_rectangle(const Side& down, const Side& across) {
  Size2 best{1, 1};
  Index fewest = down.cells * across.cells;
  for (Index wide = 1; wide <= std::min(across.cells, most_cells); ++wide) {
    const Index high = std::min({down.cells, most_cells / wide,
                                 most_pixels / (wide + across.held_taps() - 1) - down.held_taps() + 1});
    if (high < 1) break;
    const Index count = ceil_div(down.cells, high) * ceil_div(across.cells, wide);
    if (count > fewest) continue;
    fewest = count;
    best = {high, wide};
  }
  return {ceil_div(down.cells, ceil_div(down.cells, best.h)),
          ceil_div(across.cells, ceil_div(across.cells, best.w))};
}

void add_side(Launch& launch, const Side& side, Index cells) {
  launch.word(side.first_phase).word(side.first_cell);
  for (const Index divisor :
       {side.phases, side.held_taps(), cells, cells + side.held_taps() - 1, ceil_div(side.cells, cells)}) {
    add_divisor(launch, divisor);
  }
}

bool uses_tensor_cores(const Job& job) { return job.target->has("mma") && job.input().width() == 2; }

Launch phases_launch(const Job& job, const Problem& problem, const Side& down, const Side& across) {
  const Index all_columns = problem.columns() * down.phases * across.phases;
  const bool fits_width = specializes(job);
  Index columns = !fits_width || all_columns > 9 ? 12 : (all_columns > 4 ? 9 : 4);
  if (uses_tensor_cores(job)) columns = 16;
  const Index column_tiles = ceil_div(all_columns, columns);
  const Index taps = fits_width ? down.held_taps() * across.held_taps() : most_taps * most_taps;
  const Size2 rectangle = best_rectangle(down, across);
  const Index groups = problem.batches() * problem.dst.shape[images] * ceil_div(down.cells, rectangle.h) *
                       ceil_div(across.cells, rectangle.w) * column_tiles;

  Launch launch = problem_launch(job, problem, "gemm_narrow", groups, items);
  launch.define("COLUMNS", columns).define("CELLS", most_cells).define("PIXELS", most_pixels);
  launch.define("ENTRIES", round_up(taps * columns, items));
  add_side(launch, down, rectangle.h);
  add_side(launch, across, rectangle.w);
  for (const Index divisor : {problem.columns(), column_tiles, problem.dst.shape[images]})
    add_divisor(launch, divisor);
  launch.word(down.taps * across.taps > 0 ? problem.depth() : 0);
  return launch.word(lies_in_vectors(problem.src, last, run_length) ? 1 : 0);
}

Objection objection(const Job& /*job*/, const Problem& problem) {
  if (problem.columns() > most_channels) return "needs at most 16 output channels in a group";
  if (problem.depth() < run_length) return "needs at least 8 input channels in a group";
  for (const Axis axis : {height, width}) {
    const Reach& reach = problem.reach(axis);
    if (reach.dilation != -1) return "needs dilation=1";
    if (reach.period > most_period) return "needs a stride of at most 64";
    if (problem.weights.shape[axis] > most_taps * reach.period)
      return "needs a kernel of at most five strides";
  }
  return {};
}

}  // namespace

void add_narrow_variant(Registry<Variant>& registry, const Lowering& lowering) {
  const auto lower = lowering.problem;
  Variant variant = core_variant(lowering, "narrow", objection);
  variant.preference = [lower](const Job& job) {
    const Problem problem = lower(job);
    const Index cells = sides_of(problem, height)[0].cells * sides_of(problem, width)[0].cells;
    return preference_for(job, problem, items,
                          (uses_tensor_cores(job) ? mma_speed : speed) * cells / round_up(cells, most_cells));
  };
  variant.launches = [lower](const Job& job, const Box& part) {
    const Problem problem = lower(job).part(part);
    Launches launches;
    for (const Side& down : sides_of(problem, height)) {
      for (const Side& across : sides_of(problem, width))
        launches.push_back(phases_launch(job, problem, down, across));
    }
    return launches;
  };
  add_variant(registry, std::move(variant));
}

}  // namespace opcts::gpu::gemm
