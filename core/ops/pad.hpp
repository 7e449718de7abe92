#pragma once

#include <optional>

#include "opcts/core/case.hpp"

namespace opcts {

struct Pad {
  enum class Mode : std::uint8_t { constant, reflect, edge, wrap };

  /// For each axis, in the order of the shape. A negative pad crops, before anything is added.
  Dims before;
  Dims after;
  Mode mode = Mode::constant;
  /// The constant's bits; the input's zero without it.
  std::optional<Bits> value;

  static Pad from(const Case& test);
  TensorInfo output(const TensorInfo& input) const;
  /// What the negative pads leave of `shape`.
  Box kept(const Dims& shape) const;
};

/// The parameters of space_to_batch and of its inverse, batch_to_space.
struct BatchSpace {
  Size2 block{1, 1};
  /// What space_to_batch adds to the image, and batch_to_space crops from it.
  Border border;

  static BatchSpace from(const Case& test);
  /// The output of space_to_batch.
  TensorInfo batched(const TensorInfo& spatial) const;
  /// The output of batch_to_space.
  TensorInfo spatial(const TensorInfo& batched) const;
};

}  // namespace opcts
