#include "opcts/gpu/streaming/strided_copy.hpp"

#include <algorithm>
#include <numeric>

#include "opcts/gpu/streaming/walk.hpp"

namespace opcts::gpu::streaming {
namespace {

/// A copy as the kernel does it. The walk's steps count stores in `dst`, and loads in `src`.
struct Moves {
  Walk walk;
  Index load_bytes;
  Index store_bytes;
  std::array<Index, 4> lane_bit_steps{};
};

// Takes as many elements at once as are contiguous and aligned on both sides.
Moves in_runs(const StridedCopy& copy) {
  Walk walk(std::array{copy.dst, copy.src});
  Walk::Axis& run = walk.axes[0];
  const Index width = copy.dst.width();
  if (run.steps[0] != 1 || run.steps[1] != 1) return {walk, width, width};
  const std::span outer = std::span(walk.axes).subspan(1);
  Index lanes =
      std::gcd(std::gcd(vector_bytes / width, run.extent), std::gcd(copy.dst.offset, copy.src.offset));
  for (const Walk::Axis& axis : outer) lanes = std::gcd(lanes, std::gcd(axis.steps[0], axis.steps[1]));
  run.extent /= lanes;
  for (Walk::Axis& axis : outer) axis.steps = {axis.steps[0] / lanes, axis.steps[1] / lanes};
  return {walk, lanes * width, lanes * width};
}

// Each bit of a lane's number halves the axis that is then the fastest in `dst`.
std::optional<Moves> gathered(const StridedCopy& copy) {
  const Index lanes = vector_bytes / copy.dst.width();
  if (lanes < 4 || copy.dst.offset % lanes != 0) return std::nullopt;
  Moves moves{Walk(std::array{copy.dst, copy.src}), copy.dst.width(), vector_bytes};
  std::vector<Walk::Axis>& axes = moves.walk.axes;
  for (int bit = 0; Index{1} << bit < lanes; ++bit) {
    Walk::Axis& axis = axes[0];
    if (axis.steps[0] != Index{1} << bit || axis.extent % 2 != 0) return std::nullopt;
    moves.lane_bit_steps[bit] = axis.steps[1];
    axis = {axis.extent / 2, {axis.steps[0] * 2, axis.steps[1] * 2}};
    if (axis.extent == 1 && axes.size() > 1) axes.erase(axes.begin());
  }
  for (Walk::Axis& axis : axes) {
    if (axis.steps[0] % lanes != 0) return std::nullopt;
    axis.steps[0] /= lanes;
  }
  return moves;
}

// Once neighbouring work-items fill whole cache lines of `dst`, the rest go in the order of `src`, so that
// those that share its lines run together.
void order_for_cache(Moves& moves) {
  constexpr Index line_bytes = 128;
  std::vector<Walk::Axis>& axes = moves.walk.axes;
  auto rest = axes.begin();
  for (Index bytes = moves.store_bytes; rest != axes.end() && bytes < line_bytes; ++rest)
    bytes *= rest->extent;
  std::ranges::stable_sort(rest, axes.end(), {},
                           [](const Walk::Axis& axis) { return std::abs(axis.steps[1]); });
}

Launch launch_copy(const Job& job, const StridedCopy& copy, Moves moves) {
  order_for_cache(moves);
  Launch launch = launch_of(job, "strided_copy");
  launch.define("ELEMENT_BYTES", moves.load_bytes).define("GATHER", moves.load_bytes != moves.store_bytes);
  launch.tensor(copy.dst, moves.store_bytes).tensor(copy.src, moves.load_bytes);
  for (const Index step : moves.lane_bit_steps) launch.word(step);
  moves.walk.add_to(launch, std::min<Index>(2 * vector_bytes / moves.store_bytes, 8));
  return launch;
}

Launch copy_runs(const Job& job, const StridedCopy& copy) { return launch_copy(job, copy, in_runs(copy)); }

// A part of the window may start or end inside a vector.
Launch copy_gathered(const Job& job, const StridedCopy& copy) {
  return launch_copy(job, copy, gathered(copy).value_or(in_runs(copy)));
}

/// The axes along which each side is contiguous, and the others.
struct Turn {
  Walk::Axis across;
  Walk::Axis down;
  Walk rest;
};

std::optional<Turn> turn_of(const StridedCopy& copy) {
  Walk walk(std::array{copy.dst, copy.src});
  const auto down = std::ranges::find(walk.axes, 1, [](const Walk::Axis& axis) { return axis.steps[1]; });
  if (walk.axes[0].steps[0] != 1 || down == walk.axes.begin() || down == walk.axes.end()) return std::nullopt;
  const Walk::Axis across = std::exchange(walk.axes[0], {});
  return Turn{across, std::exchange(*down, {}), walk};
}

Launch copy_tiles(const Job& job, const StridedCopy& copy) {
  const std::optional<Turn> turn = turn_of(copy);
  if (!turn) return copy_runs(job, copy);
  const auto& [across, down, rest] = *turn;
  Launch launch = launch_of(job, "transpose_tiles", 256);
  const Index side = std::min<Index>(copy.dst.width() == 4 ? 32 : 64, launch.local[0]);
  const Size2 tiles{ceil_div(down.extent, side), ceil_div(across.extent, side)};
  launch.define("ELEMENT_BYTES", copy.dst.width()).define("SIDE", side).tensor(copy.dst).tensor(copy.src);
  divisors(words(launch, {across.extent, across.steps[1], down.extent, down.steps[0]}), {tiles.w, tiles.h});
  rest.add_to(launch, 1);
  return with_groups(launch, copy.dst.shape.product() / across.extent / down.extent * tiles.h * tiles.w);
}

Variant variant_of(const Rearrangement& rearrangement, const char* name, decltype(&copy_runs) launch) {
  return {.op = rearrangement.op,
          .name = name,
          .placement_objection = rearrangement.placement_objection,
          .window_step = rearrangement.window_step,
          .launches = [launch, copies = rearrangement.copies](const Job& job, const Box& part) {
            Launches all;
            for (const StridedCopy& copy : copies(job, part)) all.push_back(launch(job, copy));
            return all;
          }};
}

StridedCopy whole_copy(const Rearrangement& rearrangement, const Job& job) {
  return rearrangement.copies(job, Box::whole(job.output().shape)).front();
}

}  // namespace

void add_runs_variant(Registry<Variant>& registry, const Rearrangement& rearrangement) {
  Variant variant = variant_of(rearrangement, "runs", copy_runs);
  variant.preference = [](const Job&) { return 1; };
  add_tuned(registry, std::move(variant));
}

void add_gather_variant(Registry<Variant>& registry, const Rearrangement& rearrangement) {
  Variant variant = variant_of(rearrangement, "gather", copy_gathered);
  variant.placement_objection = [=](const Job& job) -> Objection {
    if (const Objection objection = needs_dense_tensors(job); !objection.empty()) return objection;
    return gathered(whole_copy(rearrangement, job))
               ? ""
               : "needs aligned 16-byte vectors of 4 or more elements that halve into runs";
  };
  variant.preference = [=](const Job& job) {
    return in_runs(whole_copy(rearrangement, job)).load_bytes < 8 ? 2 : 0;
  };
  add_tuned(registry, std::move(variant));
}

void add_tiles_variant(Registry<Variant>& registry, const Rearrangement& rearrangement) {
  Variant variant = variant_of(rearrangement, "tiles", copy_tiles);
  variant.placement_objection = [=](const Job& job) -> Objection {
    if (job.input().width() == 8) return "needs elements of up to 4 bytes";
    return turn_of(whole_copy(rearrangement, job)) ? ""
                                                   : "needs sides that are contiguous along different axes";
  };
  // A square that is mostly empty loses to reading through the cache.
  variant.preference = [=](const Job& job) {
    const Turn turn = turn_of(whole_copy(rearrangement, job)).value();
    return std::min(turn.across.extent, turn.down.extent) >= 16 ? 2 : 0;
  };
  add_tuned(registry, std::move(variant));
}

}  // namespace opcts::gpu::streaming
