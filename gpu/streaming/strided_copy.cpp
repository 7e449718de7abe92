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

}  // namespace

void add_copy_variants(Registry<Variant>& registry, const Rearrangement& rearrangement) {
  const auto launches = [copies = rearrangement.copies](bool gathers) {
    return [=](const Job& job, const Box& part) {
      Launches all;
      for (const StridedCopy& copy : copies(job, part)) {
        if (copy.dst.shape.product() == 0) continue;
        // A part of the window may start or end inside a vector.
        const std::optional<Moves> moves = gathers ? gathered(copy) : std::nullopt;
        all.push_back(launch_copy(job, copy, moves ? *moves : in_runs(copy)));
      }
      return all;
    };
  };
  const auto every_copy = [copies = rearrangement.copies](const Job& job, const auto& holds) {
    return std::ranges::all_of(copies(job, Box::whole(job.outputs[0].info.shape)), holds);
  };
  add_tuned(registry, {.op = rearrangement.op,
                       .name = "runs",
                       .preference = [](const Job&) { return 1; },
                       .window_step = rearrangement.window_step,
                       .launches = launches(false)});
  add_tuned(
      registry,
      {.op = rearrangement.op,
       .name = "gather",
       .placement_objection =
           [=](const Job& job) {
             const bool fits =
                 every_copy(job, [](const StridedCopy& copy) { return gathered(copy).has_value(); });
             return fits && is_dense(job.output())
                        ? ""
                        : "needs a dense output whose aligned 16-byte vectors fill by pairs of up to 4 bytes";
           },
       .preference =
           [=](const Job& job) {
             return every_copy(job, [](const StridedCopy& copy) { return in_runs(copy).load_bytes < 8; }) ? 2
                                                                                                          : 0;
           },
       .window_step = rearrangement.window_step,
       .launches = launches(true)});
}

}  // namespace opcts::gpu::streaming
