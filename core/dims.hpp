#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

namespace opcts {

using Index = std::int64_t;

constexpr int max_rank = 6;

/// Both refuse a result that does not fit in 64 bits.
Index checked_add(Index a, Index b);
Index checked_mul(Index a, Index b);

/// For a ≥ 0 and b > 0.
constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }
constexpr Index round_up(Index a, Index b) { return ceil_div(a, b) * b; }

/// One number for each axis, outermost first: a shape, strides or coordinates.
class Dims {
 public:
  Dims() = default;
  explicit Dims(std::span<const Index> values);
  Dims(std::initializer_list<Index> values) : Dims(std::span(values.begin(), values.size())) {}
  static Dims filled(int rank, Index value);

  int rank() const { return rank_; }
  Index& operator[](int axis) { return values_[axis]; }
  Index operator[](int axis) const { return values_[axis]; }
  const Index* begin() const { return values_.data(); }
  const Index* end() const { return values_.data() + rank_; }

  /// Overflow-checked; 1 at rank 0.
  Index product() const;

  bool operator==(const Dims&) const = default;

 private:
  std::array<Index, max_rank> values_{};
  int rank_ = 0;
};

/// "2x3x4", or "scalar" at rank 0.
std::string to_string(const Dims& dims);

/// Row-major strides, in elements.
Dims dense_strides(const Dims& shape);

inline Index dot(const Dims& coordinates, const Dims& strides) {
  Index sum = 0;
  for (int axis = 0; axis < coordinates.rank(); ++axis) sum += coordinates[axis] * strides[axis];
  return sum;
}

/// The coordinates of the element at row-major position `index`.
Dims unravel(Index index, const Dims& shape);

}  // namespace opcts
