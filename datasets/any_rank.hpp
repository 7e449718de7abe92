#pragma once

#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/standard_tables.hpp"

// Datasets of operators that move data at any rank.
namespace opcts::datasets {

/// Finishes a case, given the shape that the row's variables make. It may change the shape.
using FinishShape = std::function<void(Case&, const Row&, Dims& shape)>;

/// Puts the variables rank, n, c, h and w ahead of the outline's axes, and gives it empty and thin tensors.
/// A row that sets `shape` itself, as layers do, is taken as it is.
Dataset any_rank_dataset(Outline outline, const FinishShape& finish);

/// The values of the variable `along`, which picks an axis at any rank.
Axis along_axis();
/// Sets the key `axis` from it, and answers the axis counted from 0. Refuses rank 0.
int set_axis(Case& test, const Row& row, int rank);

}  // namespace opcts::datasets
