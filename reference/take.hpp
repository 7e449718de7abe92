#pragma once

#include <functional>

#include "opcts/core/tensor.hpp"

namespace opcts::reference {

/// What `source` answers for a position that holds the filler.
constexpr Index no_source = -1;

/// NumPy's take: along `axis` the result has `count` positions, and position i holds the input's `source(i)`.
Tensor take(const Tensor& input, int axis, Index count, const std::function<Index(Index)>& source,
            Bits filler = 0);

/// The same elements in another shape.
Tensor reshaped(const Tensor& input, const Dims& shape);

}  // namespace opcts::reference
