#include "opcts/gpu/streaming/pixels.hpp"

#include <algorithm>
#include <bit>

#include "opcts/gpu/specialization.hpp"

namespace opcts::gpu::streaming {
namespace {

// Fewer rows where the device would be short of work-items, or where a row ends within a 32-byte sector of
// memory, which is then written in two parts.
Index band_of(const Job& job, const View& dst, Index items, Index most_rows) {
  constexpr Index items_of_unit = 1024;
  const bool has_whole_sectors = dst.nchw().strides[2] * dst.width() % 32 == 0;
  const Index most = has_whole_sectors ? most_rows : std::max<Index>(most_rows / dst.width(), 1);
  const auto spare = static_cast<std::uint64_t>(items / (items_of_unit * job.target->compute_units));
  return std::min(most, std::max<Index>(std::bit_floor(spare), 2));
}

}  // namespace

Launch over_pixels(const Job& job, const std::string& file, const View& src, const Box& part, Index lanes,
                   Index most_rows) {
  const Layout layout = job.test.layout();
  const View from = images_of(src, part);
  const View to = images_of(job.output(), part);
  const bool is_adjacent = layout == Layout::nhwc && has_whole_vectors(from, 4) && has_whole_vectors(to, 4);
  const Dims image = from.nchw().shape;
  Dims items = to.nchw().shape;
  items[1] = ceil_div(image[1], lanes);
  const Index height = items[2];
  const Index band = band_of(job, to, items.product(), most_rows);
  items[2] = ceil_div(height, band);
  const Dims in_order = from_nchw(items, layout);

  Launch launch = launch_of(job, file).define("BYTES", to.width()).define("ADJACENT", is_adjacent);
  launch.define("LANES", lanes);
  launch.tensor(to).indices(to.nchw().strides).tensor(from).indices(from.nchw().strides);
  add_setting(words(launch, {image[2], image[3], height}), job, "BAND", band);
  words(launch, {items.product(), image[1], items[1], layout == Layout::nhwc});
  return with_items(divisors(launch, {in_order[3], in_order[2], in_order[1]}), items.product());
}

void add_pixels_variant(Registry<Variant>& registry, Variant variant) {
  variant.name = "pixels";
  variant.objection = [own = std::move(variant.objection)](const Case& test,
                                                           const Signature& signature) -> Objection {
    if (test.shape().rank() != 4) return "needs rank 4";
    if (element_size(test.dtype()) == 8) return "needs elements of up to 4 bytes";
    const Image in = signature.inputs[0].image();
    const Image out = signature.outputs[0].image();
    // A resize holds even the positions of an unchanged axis in floats.
    if (std::max({in.h, in.w, out.h, out.w}) > 1 << 22) return "needs a height and width of at most 2^22";
    return in.n == out.n && in.c == out.c ? own(test, signature) : "changes only height and width";
  };
  variant.window_step = whole_images;
  add_tuned(registry, std::move(variant));
}

}  // namespace opcts::gpu::streaming
