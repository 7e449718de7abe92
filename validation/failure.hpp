#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "opcts/core/box.hpp"

namespace opcts::validation {

enum class Check : std::uint8_t {
  /// An element of the valid region is outside its tolerance.
  values,
  /// Every wrong element of the valid region still holds its poison.
  unwritten,
  /// The elements pass one by one, but their errors together are too large.
  rms,
  /// An output's reported shape or dtype, or the window, is wrong.
  shape,
  valid_region,
  input_changed,
  /// A write into memory padding that was not asked for, or into a view's parent.
  padding_written,
  /// A write before or past the allocation.
  guard_written,
  /// Running a part of the window wrote an element outside that part.
  outside_window,
  /// A legal case was refused.
  refused,
  /// An illegal case, one step from this one, was accepted.
  accepted,
};

std::string_view to_string(Check check);

struct Mismatch {
  /// In the layout's own order. Outside the shape for memory padding and guard bands.
  Dims at;
  std::string got;
  std::string wanted;
  /// The error allowed before the result is rounded to its dtype; 0 for an exact check.
  double bound = 0;
};

/// One check that one tensor failed.
struct Failure {
  static constexpr std::size_t max_samples = 5;
  static constexpr std::size_t max_positions = 4096;

  Check check = Check::values;
  std::string tensor;
  /// For a check that is not about single elements.
  std::string detail;
  Index wrong = 0;
  Index checked = 0;
  /// The smallest box around the wrong elements.
  Box extent;
  /// The first few.
  std::vector<Mismatch> samples;
  /// The first few thousand, for pictures.
  std::vector<Dims> positions;

  /// Counts a wrong element. True while samples are still wanted.
  bool count(const Dims& at);
};

/// A few lines for people: the check, how many elements and where, got and wanted, and the bound.
std::string describe(const Failure& failure);

}  // namespace opcts::validation
