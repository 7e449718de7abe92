#pragma once

#include <vector>

#include "opcts/core/backend.hpp"
#include "opcts/core/filter.hpp"

namespace opcts::runner::bench {

/// The network layers that `filter` matches and `catalog` can run. They are f32, nchw and variant=auto,
/// except where the filter names that key: then it picks among all of the key's values.
std::vector<Case> matching_layers(const Filter& filter, const Catalog& catalog);

}  // namespace opcts::runner::bench
