#pragma once

#include "opcts/core/sliding.hpp"
#include "opcts/runner/onnx/importer.hpp"

// What the importers of sliding-window operators share. One spatial axis is an image of height 1.
namespace opcts::onnx {

/// An input as N, C, H, W. Skips one with more than two spatial axes.
TensorInfo image_input(const Node& node, int position);

/// An attribute with one number for each spatial axis. `height` is what a missing height gets.
Size2 spatial_pair(const Node& node, const std::string& name, Index height,
                   std::optional<Index> fallback = {});

enum class AutoPad : std::uint8_t { not_set, valid, same_upper, same_lower };
AutoPad auto_pad_of(const Node& node);

/// From strides, dilations and pads. It leaves auto_pad to the caller.
Sliding sliding_of(const Node& node, Size2 kernel);

/// The pad, of both ends together, that SAME_UPPER and SAME_LOWER add to an axis with none.
Index same_pad(const SlidingAxis& axis, Index extent);

/// Divides each axis's pad between its ends, rounding half of it down. The odd element goes at the end for
/// SAME_UPPER, and otherwise at the beginning.
Border split_pad(Size2 total, AutoPad auto_pad);

/// The window of a pooling or a convolution over the first input, with auto_pad worked out.
Sliding padded_sliding_of(const Node& node, Size2 kernel);

/// Sets those of the keys kernel, stride, pad and dilation that the operator has.
void set_sliding(Case& test, const Sliding& sliding);

/// direct_import(), with the height dropped from the outputs if the node has one spatial axis.
Import spatial_import(const Node& node, Case test);

}  // namespace opcts::onnx
