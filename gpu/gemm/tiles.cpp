#include <algorithm>
#include <array>

#include "opcts/gpu/gemm/launches.hpp"
#include "opcts/gpu/gemm/shares.hpp"
#include "opcts/gpu/gemm/variants.hpp"

namespace opcts::gpu::gemm {
namespace {

struct Tile {
  bool is_mma;
  Index rows;
  Index columns;
  /// Fewer columns than this are left to a smaller tile, or to another kernel.
  Index least_columns;
  /// Of whole tiles on a full device, where 1 is its f32 peak.
  double speed;
  /// For mma: the slices in local memory, which stay under the 48 KiB that NVIDIA gives OpenCL.
  Index stages = 0;
};

constexpr std::array tiles{
    Tile{false, 64, 64, 8, 0.44}, Tile{false, 128, 64, 48, 0.54},  Tile{false, 128, 128, 65, 0.62},
    Tile{true, 64, 64, 8, 3, 3},  Tile{true, 128, 64, 48, 4.3, 3}, Tile{true, 128, 128, 65, 5.5, 2},
};

constexpr Index items = 128;
constexpr Index mma_step = 32;

constexpr Index most_shares = 64;
constexpr Index least_steps = 3;
// What a compute unit's registers hold at once. Shares beyond that would only wait for each other.
constexpr Index sums_in_unit = 2 * 128 * 128;
// A smaller device plans as if it had this many compute units, so that the same cases test its split sums.
constexpr Index least_units = 32;
// Measured on an H100: a group's start and end, a further launch, and a partial sum's way out and back.
constexpr Index idle_steps = 2;
constexpr double launch_time = 1.1e6;
constexpr double partial_sum_time = 120;

/// How tiles cover a problem. Each phase, which is the outputs a period apart, has tiles of its own.
struct Tiling {
  Size2 phases;
  Size2 pixels;
  Index row_tiles;
  Index column_tiles;
  Index groups;

  Tiling(const Problem& problem, const Tile& tile)
      : phases{std::min(problem.y.period, problem.dst.shape[height]),
               std::min(problem.x.period, problem.dst.shape[width])},
        pixels{ceil_div(problem.dst.shape[height], phases.h), ceil_div(problem.dst.shape[width], phases.w)},
        row_tiles(ceil_div(problem.dst.shape[images] * pixels.h * pixels.w, tile.rows)),
        column_tiles(ceil_div(problem.columns(), tile.columns)),
        groups(problem.batches() * row_tiles * phases.h * phases.w * column_tiles) {}
};

/// Into how many shares a problem's sums are split.
struct Split {
  Index shares = 1;
  /// An estimate, as Tile has it.
  double speed = 0;
};

// Times count the multiply-adds that a compute unit could do meanwhile. The busiest unit sets the time, and a
// group that has one to itself leaves part of it idle.
Split best_split(const Job& job, const Problem& problem, const Tile& tile) {
  const Index terms = problem.depth() * ceil_div(problem.weights.shape[height], problem.y.period) *
                      ceil_div(problem.weights.shape[width], problem.x.period);
  const Index units = std::max(job.target->compute_units, least_units);
  const Index groups = Tiling(problem, tile).groups;
  const double outputs_of_unit = static_cast<double>(problem.dst.shape.product()) / units;
  const Index step = tile.is_mma ? mma_step : 2 * run_length;
  const Index room = units * sums_in_unit / (tile.rows * tile.columns) / groups;
  const Index most = std::clamp<Index>(std::min(room, terms / (least_steps * step)), 1, most_shares);
  Split best;
  for (Index shares = 1; shares <= most; ++shares) {
    const double turns = ceil_div(groups * shares, units) + 0.5;
    const Index own_terms = round_up(ceil_div(terms, shares), step) + idle_steps * step;
    double time = turns * tile.rows * tile.columns * own_terms / tile.speed;
    if (shares > 1) time += launch_time + partial_sum_time * shares * outputs_of_unit;
    const double speed = outputs_of_unit * (round_up(terms, step) + idle_steps * step) / time;
    if (speed > best.speed) best = {shares, speed};
  }
  return best;
}

bool is_pointwise(const Problem& problem) {
  return problem.taps() == 1 && std::ranges::all_of(std::array{height, width}, [&](Axis axis) {
           const Reach& reach = problem.reach(axis);
           return reach.step == 1 && reach.period == 1 && reach.origin == 0 &&
                  problem.src.shape[axis] == problem.dst.shape[axis];
         });
}

// A pointwise NCHW convolution is, for each image, weights × planes. That way round no pixel needs packing.
std::optional<Problem> with_planes_as_columns(const Problem& problem) {
  const View& src = problem.src;
  const View& dst = problem.dst;
  const Index across = dst.shape[width];
  const auto has_planes = [&](const View& view) {
    return view.strides[height] == across * view.strides[width];
  };
  if (!is_pointwise(problem) || problem.window.size() != 4 || problem.window[2].axis != height ||
      !has_planes(src) || !has_planes(dst)) {
    return std::nullopt;
  }
  const Index count = dst.shape[images];
  const Index groups = dst.shape[inner];
  const Index pixels = dst.shape[height] * across;
  const Dims& filters = problem.weights.strides;
  const Dims shape{count, groups, 1, 1, problem.columns(), pixels};
  const auto like_dst = [&](const View& view) {
    const Dims& strides = view.strides;
    return reshaped(view, shape, {strides[images], strides[inner], 0, 0, strides[last], strides[width]});
  };
  Problem swapped{
      .src = reshaped(problem.weights, {count, groups, 1, 1, problem.columns(), problem.depth()},
                      {0, filters[inner], 0, 0, filters[images], filters[last]}),
      .weights =
          reshaped(src, {count, groups, pixels, 1, 1, problem.depth()},
                   {src.strides[images], src.strides[inner], src.strides[width], 0, 0, src.strides[last]}),
      .dst = like_dst(dst),
      .multipliers = like_dst(problem.multipliers),
      .window = {{outer}, groups > 1 ? problem.window[1] : WindowAxis{width}, {last, 1, across}, {}},
  };
  if (problem.bias) swapped.bias = like_dst(*problem.bias);
  return lies_in_vectors(swapped.weights, images, run_length) ? std::optional(swapped) : std::nullopt;
}

/// A problem as one kernel takes it.
struct Arrangement {
  Problem problem;
  bool packs_src = false;
  bool packs_weights = false;
  /// For mma: the weights' runs lie across the columns.
  bool across = false;
  Split split;

  Arrangement(const Job& job, const Problem& given, const Tile& tile)
      : problem(tile.is_mma ? with_planes_as_columns(given).value_or(given) : given),
        split(best_split(job, problem, tile)) {
    const View& weights = problem.weights;
    if (!tile.is_mma) {
      // Otherwise each weight would be a memory access of its own.
      packs_weights = weights.width() > 1 && weights.strides[last] != 1 && weights.strides[images] != 1;
      return;
    }
    across =
        lies_in_vectors(weights, images, run_length) && (problem.taps() == 1 || problem.depth() >= mma_step);
    packs_src = !lies_in_vectors(problem.src, last, run_length);
    packs_weights = !across && !lies_in_vectors(weights, last, run_length);
  }

  std::vector<View*> packed() {
    std::vector<View*> views;
    if (packs_src) views.push_back(&problem.src);
    if (packs_weights) views.push_back(&problem.weights);
    return views;
  }

  std::vector<TensorInfo> scratch() {
    std::vector<TensorInfo> infos;
    for (const View* view : packed()) infos.push_back(packed_info(*view));
    if (split.shares > 1) infos.push_back(partial_sums_info(problem, split.shares));
    return infos;
  }
};

// Whether whole runs of `run` columns can be stored as vectors.
bool stores_vectors(View dst, Index run) {
  dst.shape[last] = run;
  return lies_in_vectors(dst, last, run);
}

Launch multiply(const Job& job, const Arrangement& arranged, const Problem& problem, const Tile& tile) {
  const Tiling tiling(problem, tile);
  Launch launch = problem_launch(job, problem, tile.is_mma ? "gemm_mma" : "gemm_tiled", tiling.groups, items);
  launch.groups[1] = arranged.split.shares;
  launch.define("TILE_ROWS", tile.rows).define("TILE_COLUMNS", tile.columns);
  for (const Index divisor : {tiling.column_tiles, tiling.phases.w, tiling.phases.h, tiling.row_tiles,
                              tiling.pixels.w, tiling.pixels.h}) {
    add_divisor(launch, divisor);
  }
  add_shares(launch, job, arranged.split.shares);
  if (specializes(job)) launch.define("SPLIT", arranged.split.shares > 1 ? 1 : 0);
  if (tile.is_mma) {
    launch.define("STAGES", job.target->has("mma") ? tile.stages : 2);
    if (job.target->has("wgmma")) launch.define("WGMMA", 1);
    if (job.target->has("mma")) {
      launch.define("ACROSS", arranged.across ? 1 : 0);
      launch.define("REREADS", problem.taps() > 1 && problem.depth() < mma_step ? 1 : 0);
    }
    return launch.word(arranged.across ? 1 : 0).word(stores_vectors(problem.dst, run_length) ? 1 : 0);
  }
  // An image of three channels would leave most of each run empty.
  const Index run = problem.depth() <= 4 && problem.src.width() == 4 && specializes(job) ? 4 : run_length;
  launch.define("RUN", run);
  launch.word(lies_in_vectors(problem.src, last, run) ? 1 : 0);
  launch.word(arranged.packs_weights || lies_in_vectors(problem.weights, last, run) ? 1 : 0);
  return launch.word(stores_vectors(problem.dst, 4) ? 1 : 0);
}

Launches launches(const Job& job, Arrangement arranged, const Tile& tile, const Box& part) {
  Launches all;
  if (!arranged.packed().empty()) all.push_back(pack(job, arranged.packed()));
  const Problem problem = arranged.problem.part(part);
  all.push_back(multiply(job, arranged, problem, tile));
  if (arranged.split.shares > 1) all.push_back(combine(job, problem, arranged.split.shares));
  return all;
}

Objection objection(const Job& job, const Problem& problem, const Tile& tile) {
  if (tile.is_mma && problem.src.width() != 2) return "needs f16 or bf16";
  if (!tile.is_mma && tile.rows > 64 && job.test.dtype() != DType::f32) return "needs f32";
  return problem.columns() < tile.least_columns ? "needs more output channels in a group to fill its tile"
                                                : "";
}

int preference(const Job& job, const Arrangement& arranged, const Tile& tile) {
  if (tile.is_mma && !job.target->has("mma")) return -1;
  return preference_for(job, arranged.problem, items, arranged.split.speed);
}

}  // namespace

void add_tile_variants(Registry<Variant>& registry, const Lowering& lowering) {
  for (const Tile& tile : tiles) {
    const auto arrange = [tile, lower = lowering.problem](const Job& job) {
      return Arrangement(job, lower(job), tile);
    };
    Variant variant = core_variant(
        lowering, fmt::format("{}_{}x{}", tile.is_mma ? "mma" : "tiled", tile.rows, tile.columns),
        [tile](const Job& job, const Problem& problem) { return objection(job, problem, tile); });
    variant.preference = [=](const Job& job) { return preference(job, arrange(job), tile); };
    variant.scratch = [=](const Job& job) { return arrange(job).scratch(); };
    variant.window_step = [=](const Job& job) {
      const Arrangement arranged = arrange(job);
      return arranged.problem.window_step(job, arranged.across ? run_length : 1);
    };
    variant.launches = [=](const Job& job, const Box& part) {
      return launches(job, arrange(job), tile, part);
    };
    add_variant(registry, std::move(variant));
  }
}

}  // namespace opcts::gpu::gemm
