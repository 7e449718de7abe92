#include "opcts/core/dims.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "opcts/core/errors.hpp"

namespace opcts {

Index checked_add(Index a, Index b) {
  Index sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) refuse("size too large: {} + {} overflows 64 bits", a, b);
  return sum;
}

Index checked_mul(Index a, Index b) {
  Index product = 0;
  if (__builtin_mul_overflow(a, b, &product)) refuse("size too large: {} * {} overflows 64 bits", a, b);
  return product;
}

Dims::Dims(std::span<const Index> values) : rank_(static_cast<int>(values.size())) {
  if (values.size() > max_rank) refuse("rank {} is past the limit of {}", values.size(), max_rank);
  std::ranges::copy(values, values_.begin());
}

Dims Dims::filled(int rank, Index value) {
  Dims dims;
  dims.rank_ = rank;
  std::fill_n(dims.values_.begin(), rank, value);
  return dims;
}

Index Dims::product() const {
  Index result = 1;
  for (const Index value : *this) result = checked_mul(result, value);
  return result;
}

std::string to_string(const Dims& dims) {
  return dims.rank() == 0 ? "scalar" : fmt::to_string(fmt::join(dims.begin(), dims.end(), "x"));
}

Dims dense_strides(const Dims& shape) {
  Dims strides = Dims::filled(shape.rank(), 1);
  for (int axis = shape.rank() - 2; axis >= 0; --axis) {
    strides[axis] = checked_mul(strides[axis + 1], std::max<Index>(shape[axis + 1], 1));
  }
  return strides;
}

Dims unravel(Index index, const Dims& shape) {
  Dims coordinates = shape;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    coordinates[axis] = index % shape[axis];
    index /= shape[axis];
  }
  return coordinates;
}

}  // namespace opcts
