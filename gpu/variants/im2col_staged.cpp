#include "opcts/core/number.hpp"
#include "opcts/core/ops/im2col.hpp"
#include "opcts/gpu/streaming/streaming.hpp"

namespace opcts::gpu {
namespace {

using namespace streaming;

constexpr Index most_patch_bytes = 16 << 10;
/// What a group aims to write: in all, and in one piece.
constexpr Index tile_bytes = 32 << 10;
constexpr Index run_bytes = 512;

/// The channels and windows of one group.
struct Tile {
  Index c;
  Index h;
  Index w;

  Size2 patch(const Sliding& sliding) const {
    return {(h - 1) * sliding.stride.h + sliding.rows().span(),
            (w - 1) * sliding.stride.w + sliding.columns().span()};
  }
  /// Odd, which spreads the channels of an nchw patch over the banks.
  Index plane_pitch(const Sliding& sliding) const { return patch(sliding).h * patch(sliding).w | 1; }
};

// Enough channels for long runs in the output, then enough windows that the halo is a small share.
Tile tile_for(const Sliding& sliding, Size2 windows, Index channels, Index width, bool channels_last) {
  const Index lanes = channels_last ? 1 : 2 * vector_bytes / width;
  const Index wanted = ceil_div(run_bytes, channels_last ? width : sliding.taps() * width);
  Tile tile{std::min(round_up(even_piece(channels, round_up(wanted, lanes)), lanes), channels)};
  const Index count = std::max<Index>(tile_bytes / (tile.c * sliding.taps() * width), 1);
  tile.w = even_piece(windows.w, std::max(std::min<Index>(count, 32), count / windows.h));
  tile.h = even_piece(windows.h, count / tile.w);
  while (tile.c * tile.plane_pitch(sliding) * width > most_patch_bytes) {
    Index& largest = tile.h * tile.w == 1 ? tile.c : tile.h > ceil_div(tile.w, 4) ? tile.h : tile.w;
    largest = ceil_div(largest, 2);
  }
  return tile;
}

// The windows that a group writes side by side, each by `slots` tasks: as many as leave it the least idle.
// A task takes about as long to set up as to write a few windows.
Index windows_at_once(Index slots, Index windows, Index group) {
  constexpr Index setup = 3;
  const auto time = [&](Index count) {
    return ceil_div(slots * count, group) * (ceil_div(windows, count) + setup);
  };
  Index best = 1;
  for (Index count = 2; count <= std::min(windows, group); ++count) {
    if (time(count) < time(best)) best = count;
  }
  return best;
}

Objection objection(const Case& test, const Signature& /*signature*/) {
  if (element_size(test.dtype()) == 8) return "needs elements of up to 4 bytes";
  const Sliding sliding = Sliding::from(test);
  const Index most = most_patch_bytes / vector_bytes - 1;
  return sliding.rows().span() <= most / sliding.columns().span()
             ? ""
             : "needs a window that spans under 1,024 pixels";
}

Objection placement_objection(const Job& job) {
  return job.output().strides[2] == 1 ? "" : "needs contiguous output rows";
}

Launches launches(const Job& job, const Box& part) {
  const auto [sliding, bias] = Im2col::from(job.test);
  const bool channels_last = job.test.layout() == Layout::nhwc;
  View dst = images_of(job.output(), part);
  View src = images_of(job.input(), part);
  Index width = src.width();
  const Index lanes = vector_bytes / width;
  const bool has_vector_rows = has_whole_vectors(dst, lanes);
  // With channels last, a whole vector of them can stand for one element.
  if (channels_last && has_vector_rows && has_whole_vectors(src, lanes)) {
    dst = in_vectors(dst, lanes);
    src = in_vectors(src, lanes);
    width = vector_bytes;
  }
  src = src.nchw();
  const Index channels = src.shape[1];
  const Size2 windows{sliding.rows().positions(src.shape[2]), sliding.columns().positions(src.shape[3])};
  const Tile tile = tile_for(sliding, windows, channels, width, channels_last);
  const Dims tiles{ceil_div(channels, tile.c), ceil_div(windows.w, tile.w), ceil_div(windows.h, tile.h)};
  const Size2 patch = tile.patch(sliding);
  const Index columns = tile.c * sliding.taps();
  const bool stores_vectors = width < vector_bytes && has_vector_rows && !bias && columns % lanes == 0 &&
                              (!channels_last || tile.c == channels);
  const Index slots = stores_vectors ? columns / lanes : columns;

  // The channels that a work-item loads for one test of the bounds. Whole vectors are better left to
  // neighbours.
  const Index loads = width == vector_bytes ? 1 : 8;
  Launch launch = launch_of(job, "im2col_staged").define("ELEMENT_BYTES", width).define("LOADS", loads);
  words(launch.tensor(dst, width), {dst.strides[0], dst.strides[1]});
  launch.tensor(src, width).indices(src.strides);
  words(launch, {channels, src.shape[2], src.shape[3], windows.h, windows.w, channels_last});
  divisors(launch.word(sliding.taps()), {channels_last ? tile.c : sliding.taps(), sliding.kernel.w});
  words(launch, {sliding.stride.h, sliding.stride.w, sliding.dilation.h, sliding.dilation.w, sliding.pad.top,
                 sliding.pad.left, repeated_in_word(job.inputs[0].info.zero_bits(), src.width()), bias,
                 static_cast<Index>(encode(job.test.dtype(), 1))});
  divisors(words(divisors(launch, {tiles[0], tiles[1], tiles[2]}), {tile.c, tile.h}), {tile.w});
  const Index channel_groups = ceil_div(tile.c, loads);
  launch.local_memory(tile.c * tile.plane_pitch(sliding) * width);
  words(launch, {channel_groups, channel_groups * patch.h * patch.w});
  if (channels_last) {
    words(divisors(launch, {channel_groups, patch.w}), {1, patch.w * tile.c, tile.c});
  } else {
    words(divisors(launch, {patch.w, patch.h}), {tile.plane_pitch(sliding), patch.w, 1});
  }
  divisors(launch.word(stores_vectors), {slots})
      .word(windows_at_once(slots, tile.h * tile.w, launch.local[0]));
  return {with_groups(launch, src.shape[0] * tiles.product())};
}

}  // namespace

void add_im2col_staged(Registry<Variant>& registry) {
  add_tuned(registry, {.op = "im2col",
                       .name = "staged",
                       .objection = objection,
                       .placement_objection = placement_objection,
                       // One window to an image shares nothing, and has its own variant.
                       .preference = [](const Job& job) { return job.output().shape[1] > 1 ? 0 : -1; },
                       .window_step = whole_images,
                       .launches = launches});
}

}  // namespace opcts::gpu
