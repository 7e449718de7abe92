#include "opcts/gpu/streaming/streaming.hpp"

#include <algorithm>
#include <bit>

namespace opcts::gpu::streaming {
namespace {

constexpr int tuned_preference = 10;

Objection size_objection(const Job& job) {
  if (job.needs_wide_indices()) return "needs tensors that 32-bit indices reach";
  if (job.inputs[0].info.shape.rank() == 0) return "needs a first input that is no scalar";
  const auto is_empty = [](const TensorSpec& spec) { return spec.info.elements() == 0; };
  const bool has_empty =
      std::ranges::any_of(job.inputs, is_empty) || std::ranges::any_of(job.outputs, is_empty);
  return has_empty ? "needs tensors that are not empty" : "";
}

bool is_worthwhile(const Job& job, Index least_elements) {
  return job.target->is_gpu && !job.target->has("embedded") &&
         std::max(job.inputs[0].info.elements(), job.outputs[0].info.elements()) >= least_elements;
}

}  // namespace

Launch launch_of(const Job& job, const std::string& file, Index most_in_group) {
  Launch launch(job, file + ".cl", file);
  launch.local[0] =
      std::bit_floor(static_cast<std::uint64_t>(std::min(most_in_group, job.target->max_local)));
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

Objection needs_dense_tensors(const Job& job) {
  const auto is_plain = [](const TensorSpec& spec) {
    return spec.placement.padding == Border{} && spec.placement.is_dense(spec.info.shape);
  };
  const bool dense = std::ranges::all_of(job.inputs, is_plain) && std::ranges::all_of(job.outputs, is_plain);
  // A view has no padding of its own, but lies in a parent that may.
  const bool has_padded_parent = !job.test.is_default("padding") && job.test.border("padding") != Border{};
  return dense && !has_padded_parent ? "" : "needs dense tensors with no memory padding";
}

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

void add_tuned(Registry<Variant>& registry, Variant variant, Index least_elements) {
  variant.serves = Serves::opencl;
  variant.placement_objection = [own = std::move(variant.placement_objection)](const Job& job) {
    const Objection objection = size_objection(job);
    return objection.empty() && own ? own(job) : objection;
  };
  variant.preference = [least_elements, own = std::move(variant.preference)](const Job& job) {
    const int rank = !is_worthwhile(job, least_elements) ? -1 : own ? own(job) : 0;
    return rank < 0 ? -1 : tuned_preference + rank;
  };
  add_variant(registry, std::move(variant));
}

}  // namespace opcts::gpu::streaming
