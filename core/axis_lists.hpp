#pragma once

#include "opcts/core/case.hpp"

// Keys of operators that take any rank. They count axes in the order of `shape`, whatever the layout.
namespace opcts {

/// `axis`.
Key one_axis_key(std::string help, std::string_view fallback = "0");

/// From 0 to rank − 1. A negative axis counts from the end.
int axis_within(Index axis, int rank);

/// A required key that holds a shape, which may be `scalar`.
Key shape_key(std::string name, Index least_extent, std::string help);
/// A list's numbers; none if it holds a word.
Integers numbers_in(const Case& test, std::string_view key);

/// A list with `count` numbers, for all of which one number may stand.
Integers expanded_list(const Case& test, std::string_view key, int count);

namespace rules {
constexpr std::string_view axis_exists = "axis must be one of the input's axes";
constexpr std::string_view list_fits_rank = "a list's length must fit the input's rank";
}  // namespace rules

}  // namespace opcts
