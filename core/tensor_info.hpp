#pragma once

#include <string>
#include <vector>

#include "opcts/core/dtype.hpp"
#include "opcts/core/layout.hpp"

namespace opcts {

/// The most elements that a tensor may hold, memory padding included.
constexpr Index max_elements = Index{1} << 33;

/// real = scale · (stored − zero). One scale, or one for each output channel.
struct Quantization {
  std::vector<float> scales;
  std::int32_t zero = 0;

  float scale(Index channel = 0) const { return scales[scales.size() == 1 ? 0 : channel]; }
  bool operator==(const Quantization&) const = default;
};

/// What a tensor is, apart from where its elements lie.
struct TensorInfo {
  /// In the layout's own order, as NumPy would print it.
  Dims shape;
  DType dtype = DType::f32;
  Layout layout = Layout::nchw;
  /// Empty unless the dtype is quantized.
  Quantization quantization;

  Index elements() const { return shape.product(); }

  /// Refuses any rank but 4.
  Image image() const;

  /// The same kind of elements in another shape.
  TensorInfo with_shape(const Dims& other) const { return {other, dtype, layout, quantization}; }
  TensorInfo with_image(const Image& image) const {
    return with_shape(from_nchw(Dims{image.n, image.c, image.h, image.w}, layout));
  }

  /// The pattern that means zero: the zero point, when quantized.
  Bits zero_bits() const;

  /// Refuses a negative extent, a size past the limit, or quantization that does not fit the dtype.
  void validate() const;

  bool operator==(const TensorInfo&) const = default;
};

/// "f16 2x6x5x7".
std::string to_string(const TensorInfo& info);

namespace rules {
constexpr std::string_view rank_four = "the input must have rank 4";
}

}  // namespace opcts
