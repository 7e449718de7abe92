#pragma once

#include <string_view>

#include "opcts/core/tensor.hpp"
#include "opcts/datasets/random.hpp"

namespace opcts::datasets {

/// Data for operators that move or compare elements. No fill gives a poison pattern.
///
/// - distinct: normal numbers other than zero, with no repeat until the dtype runs out
/// - special: half of them replaced by NaNs with payloads, infinities, zeros, subnormals and the range's ends
/// - ties: three values, −0 and +0 among them
/// - negative: below zero, or in the lower half of an unsigned type
/// - lowest: only the lowest value
/// - nan: only NaNs, with different payloads
Tensor pattern_fill(const TensorInfo& info, std::string_view fill, Random& random);

}  // namespace opcts::datasets
