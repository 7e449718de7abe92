#pragma once

#include <array>
#include <utility>

#include "opcts/core/box.hpp"
#include "opcts/core/elementwise.hpp"

namespace opcts::reference {

/// Calls `visit(element, sources)` for each element of `shape`. `sources` holds, for each dense tensor of
/// `shapes`, the element that broadcasts to it.
template <std::size_t Count, class Visit>
void for_each_broadcast(const Dims& shape, const std::array<Dims, Count>& shapes, Visit visit) {
  const int rank = shape.rank();
  std::array<Dims, Count> strides;
  std::array<Index, Count> steps{};
  for (std::size_t i = 0; i < Count; ++i) {
    strides[i] = stretched_strides(shapes[i], dense_strides(shapes[i]), rank);
    if (rank > 0) steps[i] = strides[i][rank - 1];
  }
  Index element = 0;
  for_each_row(Box::whole(shape), [&](const Dims& first, Index length) {
    std::array<Index, Count> sources{};
    for (std::size_t i = 0; i < Count; ++i) sources[i] = dot(first, strides[i]);
    for (const Index end = element + length; element < end; ++element) {
      visit(element, std::as_const(sources));
      for (std::size_t i = 0; i < Count; ++i) sources[i] += steps[i];
    }
  });
}

}  // namespace opcts::reference
