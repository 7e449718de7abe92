#pragma once

#include "opcts/core/folding.hpp"
#include "opcts/datasets/dataset.hpp"
#include "opcts/datasets/standard_tables.hpp"

// Tables for operators that take tensors of rank 0 to 6.
namespace opcts::datasets {

/// The variables rank, n, c, h and w and a rarer nhwc, after `own`, which take precedence.
std::vector<Axis> ranked_axes(std::vector<Axis> own);

/// standard_tables() over ranked_axes(own). A layer or a large tensor has rank 4 unless it sets `rank`.
std::vector<Table> ranked_tables(std::vector<Axis> own, std::string layers, std::string large);

/// The last `rank` of n, c, h and w, with further axes in the middle for ranks 5 and 6.
Dims ranked_shape(const Case& test, const Row& row);

/// The axis that the variable `along` picks, counted from the end if it is negative. Any number fits any
/// rank above 0.
Index picked_axis(const Row& row, int rank);

/// Sets the key `axis` to that, and answers it counted from 0.
int set_axis(Case& test, const Row& row, int rank);

/// Values of `along` for an operator that treats all axes alike.
Axis along_axis();

/// Finishes a case, given its ranked_shape(). It may change the shape.
using FinishShape = std::function<void(Case&, const Row&, Dims& shape)>;

/// ranked_tables() for an operator that moves data: more of its tensors have a high rank or many channels.
/// A row that sets `shape` itself, as layers do, is taken as it is.
Dataset moving_dataset(Outline outline, const FinishShape& finish);

/// Refuses rows shorter than the variable `shortest`. The result of a very short one says little: a position
/// is too often 0, and a softmax is 1.
void require_long_enough(const Folding& folding, const Row& row);

/// Tensors past 2^31 and 2^32 elements, each with `settings`.
std::string large_tensors(std::string_view settings);

/// A table in which each of `settings` meets all 65,536 patterns of a 16-bit dtype.
Table sweep_table(const std::string& settings);

/// Rows of thousands of elements along the last axis, in which one could hide behind a bound that grows
/// with their length, and which a kernel takes in several stretches. A few rows of one element join them.
Table long_rows_table(std::vector<Axis> own);

/// For a tuned variant: tensors of several groups' work, whose rows hold whole quads or do not.
Table tuned_ranked_table(const std::string& variant, Index quick_rows, std::vector<Axis> own);

/// Every `a:b` of two lists of settings.
std::string crossed(std::string_view first, std::string_view second);

}  // namespace opcts::datasets
