#pragma once

// What the datasets of conv, deconv, matmul and gemm share.

#include "opcts/datasets/dataset.hpp"

namespace opcts::datasets {

/// The floats, and quantized types with each kind of multiplier. `further` adds values.
Axis weighted_sum_dtypes(std::string_view further = {});
/// Values for an operator with the key `raw`.
constexpr std::string_view raw_dtypes = "dtype=qu8:zero=3:weight_zero=250:raw=1 dtype=qs8:zero=-9:raw=1";

/// Sets the scales that a row of weighted_sum_dtypes() leaves open, for sums of `terms` products.
void calibrate(Case& test, const Row& row, Index channels, Index terms);

/// Calls `keep` with the positions of weights of which no two meet in one sum.
using ImpulseChoice = std::function<void(const std::function<void(Index)>& keep)>;

/// The input, the weights and the bias, for sums of up to `terms` products.
std::vector<Tensor> weighted_sum_inputs(const FillRequest& request, Index terms,
                                        const ImpulseChoice& impulses);

/// One table for each larger tile of the GEMM core's variants. Each has `axes` and the variable `outputs`: a
/// count of columns around that tile's edges. A second has `long_sums`, which are split between groups.
std::vector<Table> tile_tables(const std::vector<Axis>& axes, const std::vector<Axis>& long_sums = {});

}  // namespace opcts::datasets
