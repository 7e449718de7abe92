#pragma once

#include "opcts/core/case.hpp"

namespace opcts {

/// What the indices of max_pool and max_unpool count within, always as if the tensor were dense.
enum class IndexScope : std::uint8_t {
  /// One image, in the layout's order.
  image,
  /// The whole tensor, in the layout's order.
  tensor,
  /// One channel: h·W + w.
  plane,
};

Key index_scope_key();
IndexScope index_scope_of(const Case& test);

/// How many indices there are into `indexed`. Refuses more than a u32 can count.
Index index_count(IndexScope scope, const TensorInfo& indexed);

/// index = dot({n, c, h, w}, index_strides(...)).
Dims index_strides(IndexScope scope, const TensorInfo& indexed);

/// The u32 tensor that holds one index for each element of `values`.
inline TensorInfo indices_for(const TensorInfo& values) {
  return {values.shape, DType::u32, values.layout, {}};
}

namespace rules {
constexpr std::string_view indices_fit = "every index must fit in u32";
}

}  // namespace opcts
