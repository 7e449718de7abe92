#pragma once

#include "opcts/core/case.hpp"

// Operators that copy each element at most once. Axes are in the order of the shape, whatever the layout.
namespace opcts {

/// The most inputs of a concat, and outputs of a split.
constexpr int max_parts = 64;

/// Along each axis, `size` elements that lie `step` apart, from `start` on.
struct Slice {
  Dims start;
  Dims size;
  Dims step;

  static Slice from(const Case& test);
  TensorInfo output(const TensorInfo& input) const;
};

struct Transpose {
  /// The input's axis for each of the output's.
  Dims perm;

  static Transpose from(const Case& test);
  TensorInfo output(const TensorInfo& input) const;
  /// From the order of the input's axes to that of the output's.
  Dims permuted(const Dims& dims) const;
};

struct Reshape {
  /// One extent may be -1, for what the others leave.
  Dims to;

  static Reshape from(const Case& test);
  TensorInfo output(const TensorInfo& input) const;
};

struct Concat {
  Index axis = 0;

  static Concat from(const Case& test) { return {test.integer("axis")}; }
  TensorInfo output(std::span<const TensorInfo> inputs) const;
};

struct Split {
  Index axis = 0;
  Integers sizes;

  static Split from(const Case& test) { return {test.integer("axis"), test.integers("sizes")}; }
  std::vector<TensorInfo> outputs(const TensorInfo& input) const;
};

}  // namespace opcts
