#include "opcts/gpu/job.hpp"

#include <algorithm>

namespace opcts::gpu {
namespace {

// Leaves room below 2^31 for guard bands, and for a coordinate plus pads and a stride.
constexpr Index max_narrow_elements = (Index{1} << 31) - (Index{1} << 28);

View view_of(std::size_t buffer, const TensorInfo& info, const Placement& placement) {
  return {static_cast<int>(buffer), storage_type(info.dtype), info.layout, info.shape,
          placement.strides,        placement.offset};
}

template <class Enum>
Enum word_as(const Case& test, std::string_view key, std::initializer_list<std::string_view> words) {
  return static_cast<Enum>(std::ranges::find(words, test.word(key)) - words.begin());
}

}  // namespace

DriverKeys DriverKeys::from(const Case& test) {
  return {word_as<Memory>(test, "memory", {"copied", "subbuffer", "mapped", "host"}),
          word_as<Build>(test, "build", {"default", "unoptimized", "constants", "half"}),
          word_as<int>(test, "grid", {"auto", "x", "y", "z"}) - 1, test.integer("work_offset"),
          test.is_default("local") ? 0 : test.integer("local")};
}

View View::bits() const {
  View raw = *this;
  if (width() == 1) raw.dtype = DType::u8;
  if (width() == 2) raw.dtype = DType::u16;
  if (width() == 4) raw.dtype = DType::u32;
  return raw;
}

View View::nchw() const {
  return {buffer, dtype, Layout::nchw, to_nchw(shape, layout), to_nchw(strides, layout), offset};
}

View View::part(const Box& box) const {
  return {buffer, dtype, layout, box.extents(), strides, offset + dot(box.begin, strides)};
}

View Job::input(int index) const { return view_of(index, inputs[index].info, inputs[index].placement); }

View Job::output(int index) const {
  return view_of(inputs.size() + index, outputs[index].info, outputs[index].placement);
}

View Job::scratch(int index) const {
  return view_of(inputs.size() + outputs.size() + index, scratches[index].info, scratches[index].placement);
}

View Job::table(int index) const {
  return view_of(inputs.size() + outputs.size() + scratches.size() + index, tables[index].info(),
                 Placement::padded(tables[index].shape()));
}

bool Job::needs_wide_indices() const {
  const auto is_large = [](const TensorSpec& spec) {
    // An 8-byte element may be reached as two words.
    return spec.placement.size * (element_size(spec.info.dtype) == 8 ? 2 : 1) > max_narrow_elements;
  };
  return std::ranges::any_of(inputs, is_large) || std::ranges::any_of(outputs, is_large) ||
         std::ranges::any_of(scratches, is_large);
}

}  // namespace opcts::gpu
