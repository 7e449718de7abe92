#pragma once

#include "opcts/datasets/table.hpp"

namespace opcts::datasets {

/// The axes that every operator has, but for the variant.
std::vector<Axis> common_axes(const Contract& contract);

/// Sets `valid` and `split` from the row's `margins` and `cut`, which fit any shape. False if the shape has
/// no room for them.
bool finish_common_keys(Case& test, const Row& row, const Signature& signature);

}  // namespace opcts::datasets
