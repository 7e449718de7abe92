#include "opcts/core/ops/col2im.hpp"
#include "opcts/gpu/streaming/streaming.hpp"

// Variants `vector`, for nhwc, and `staged`, for nchw.
namespace opcts::gpu {
namespace {

using namespace streaming;

Index lanes_of(const Job& job) { return vector_bytes / job.input().width(); }

Objection objection_for(Layout layout, const Case& test) {
  if (!is_f32_or_f16(test.dtype())) return "needs f32 or f16";
  if (test.layout() != layout) return layout == Layout::nchw ? "needs layout=nchw" : "needs layout=nhwc";
  return test.is_default("dilation") ? "" : "needs dilation=1";
}

Launch with_operands(const Job& job, const Box& part) {
  const auto [size, sliding] = Col2im::from(job.test);
  const View dst = images_of(job.output(), part).nchw();
  const View src = images_of(job.input(), part);
  Launch launch = launch_of(job, "col2im", 256);
  launch.define("ELEMENT_BYTES", src.width()).define("CHANNELS_LAST", job.test.layout() == Layout::nhwc);
  launch.tensor(dst).indices(dst.strides).tensor(src);
  words(launch, {src.strides[0], src.strides[1], dst.shape[1]});
  for (const auto& [axis, extent] : {std::pair(sliding.rows(), size.h), std::pair(sliding.columns(), size.w)})
    divisors(words(launch, {axis.positions(extent), axis.kernel, axis.before}), {axis.stride});
  return divisors(launch, {ceil_div(dst.shape[1], lanes_of(job))});
}

Objection needs_contiguous_rows(const Job& job) {
  return job.input().strides[2] == 1 ? "" : "needs contiguous input rows";
}

Launches vector_launches(const Job& job, const Box& part) {
  Launch launch = with_operands(job, part);
  const Index lanes = lanes_of(job);
  launch.define("ADJACENT", has_whole_vectors(job.input(), lanes) && has_whole_vectors(job.output(), lanes));
  const Index items = part.volume() / part.extent(3) * ceil_div(part.extent(3), lanes);
  return {with_items(divisors(launch.word(items), {part.extent(1), part.extent(2)}), items)};
}

/// The pixels of one group, and the most windows that cover them.
struct Tile {
  Size2 pixels;
  Size2 windows;
};

Index pitch_words(const Sliding& sliding) { return sliding.taps() * vector_bytes / 4 + 1; }

// Of the tiles that fit in local memory, the one that reads the fewest windows in all.
std::optional<Tile> tile_for(const Case& test) {
  const auto [size, sliding] = Col2im::from(test);
  const Index capacity = local_memory_bytes / 4 / pitch_words(sliding);
  std::optional<Tile> best;
  Index least_read = 0;
  for (const Index most_across : {64, 32, 16, 8, 4, 1}) {
    const Index w = even_piece(size.w, most_across * sliding.stride.w);
    const Index across =
        std::min(ceil_div(w + sliding.kernel.w - 1, sliding.stride.w), sliding.columns().positions(size.w));
    const Index most_h = capacity / across * sliding.stride.h - sliding.kernel.h + 1;
    if (most_h < 1 || across > capacity) continue;
    const Index h = even_piece(size.h, most_h);
    const Index down = ceil_div(h + sliding.kernel.h - 1, sliding.stride.h);
    const Index read = ceil_div(size.h, h) * down * ceil_div(size.w, w) * across;
    if (best && read >= least_read) continue;
    best = {{h, w}, {down, across}};
    least_read = read;
  }
  return best;
}

Objection staged_objection(const Case& test, const Signature& /*signature*/) {
  const Objection objection = objection_for(Layout::nchw, test);
  return !objection.empty() || tile_for(test) ? objection
                                              : "needs the windows around a pixel to fit in 32 KiB";
}

Launches staged_launches(const Job& job, const Box& part) {
  const auto [size, sliding] = Col2im::from(job.test);
  const auto [pixels, windows] = tile_for(job.test).value();
  const Size2 tiles{ceil_div(size.h, pixels.h), ceil_div(size.w, pixels.w)};
  const Index channels = part.extent(1);
  Launch launch = with_operands(job, part);
  divisors(divisors(words(launch, {size.h, size.w}), {tiles.w, tiles.h}).word(pixels.h), {pixels.w});
  launch.local_memory(windows.h * windows.w * pitch_words(sliding) * 4).word(pitch_words(sliding));
  divisors(launch, {windows.w, sliding.taps()});
  launch.word(has_whole_vectors(job.input(), lanes_of(job)));
  return {with_groups(launch, part.extent(0) * tiles.h * tiles.w * ceil_div(channels, lanes_of(job)))};
}

}  // namespace

void add_col2im_tuned(Registry<Variant>& registry) {
  add_tuned(registry, {.op = "col2im",
                       .name = "vector",
                       .objection = [](const Case& test,
                                       const Signature&) { return objection_for(Layout::nhwc, test); },
                       .placement_objection = needs_contiguous_rows,
                       .window_step = whole_images,
                       .launches = vector_launches});
  add_tuned(registry, {.op = "col2im",
                       .name = "staged",
                       .objection = staged_objection,
                       .placement_objection = needs_contiguous_rows,
                       .window_step = whole_images,
                       .launches = staged_launches});
}

}  // namespace opcts::gpu
