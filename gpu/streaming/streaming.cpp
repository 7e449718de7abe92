#include "opcts/gpu/streaming/streaming.hpp"

#include <algorithm>
#include <bit>

namespace opcts::gpu::streaming {
namespace {

// Below this a launch costs more than its work, and a second program is not worth its compile time.
constexpr Index least_elements = 1 << 14;
constexpr int tuned_preference = 10;

Objection size_objection(const Job& job) {
  if (job.needs_wide_indices()) return "needs tensors that 32-bit indices reach";
  const auto is_empty = [](const TensorSpec& spec) { return spec.info.elements() == 0; };
  const bool has_empty =
      std::ranges::any_of(job.inputs, is_empty) || std::ranges::any_of(job.outputs, is_empty);
  return has_empty ? "needs tensors that are not empty" : "";
}

bool is_worthwhile(const Job& job) {
  return job.target->is_gpu && !job.target->has("embedded") &&
         std::max(job.inputs[0].info.elements(), job.outputs[0].info.elements()) >= least_elements;
}

}  // namespace

Index group_size(const Job& job) {
  return std::bit_floor(static_cast<std::uint64_t>(std::min<Index>(128, job.target->max_local)));
}

Launch launch_of(const Job& job, const std::string& file, const std::string& entry) {
  Launch launch(job, file + ".cl", entry.empty() ? file : entry);
  launch.local[0] = group_size(job);
  return launch.define("GROUP", launch.local[0]);
}

Launch& with_groups(Launch& launch, Index groups) {
  launch.groups[0] = groups;
  return launch;
}

Launch& with_items(Launch& launch, Index items) {
  return with_groups(launch, ceil_div(items, launch.local[0]));
}

// Granlund and Montgomery's multiplier: n / d is (mul_hi(n, magic) + n) >> shift, and below 2^31 the sum
// fits.
Launch& divisors(Launch& launch, std::initializer_list<Index> values) {
  for (const Index value : values) {
    const int shift = std::bit_width(static_cast<std::uint64_t>(value - 1));
    words(launch, {value, (((Index{1} << shift) - value) << 32) / value + 1, shift});
  }
  return launch;
}

Launch& words(Launch& launch, std::initializer_list<Index> values) {
  for (const Index value : values) launch.word(value);
  return launch;
}

Index repeated_in_word(Bits bits, int width) {
  for (; width < 4; width *= 2) bits |= bits << 8 * width;
  return static_cast<Index>(bits);
}

bool has_whole_vectors(const View& view, Index lanes) {
  const int last = view.shape.rank() - 1;
  if (last < 0 || view.strides[last] != 1 || view.shape[last] % lanes != 0) return false;
  for (int axis = 0; axis < last; ++axis) {
    if (view.shape[axis] > 1 && view.strides[axis] % lanes != 0) return false;
  }
  return view.offset % lanes == 0;
}

View in_vectors(View view, Index lanes) {
  const int last = view.shape.rank() - 1;
  view.shape[last] /= lanes;
  for (int axis = 0; axis < last; ++axis) view.strides[axis] /= lanes;
  return view;
}

bool is_dense(const View& view) { return view.strides == dense_strides(view.shape); }

Dims whole_images(const Job& job) {
  Dims step = job.outputs[0].info.shape;
  step[0] = 1;
  return step;
}

View images_of(const View& view, const Box& part) {
  Box images = Box::whole(view.shape);
  images.begin[0] = part.begin[0];
  images.end[0] = part.end[0];
  return view.part(images);
}

void add_tuned(Registry<Variant>& registry, Variant variant) {
  variant.serves = Serves::opencl;
  variant.placement_objection = [own = std::move(variant.placement_objection)](const Job& job) {
    const Objection objection = size_objection(job);
    return objection.empty() && own ? own(job) : objection;
  };
  variant.preference = [own = std::move(variant.preference)](const Job& job) {
    const int rank = !is_worthwhile(job) ? -1 : own ? own(job) : 0;
    return rank < 0 ? -1 : tuned_preference + rank;
  };
  add_variant(registry, std::move(variant));
}

}  // namespace opcts::gpu::streaming
