#include "opcts/validation/failure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace opcts::validation {
namespace {

std::string coordinates_text(const Dims& at) {
  std::string text = "[";
  for (int axis = 0; axis < at.rank(); ++axis) text += fmt::format("{}{}", axis == 0 ? "" : ", ", at[axis]);
  return text + "]";
}

}  // namespace

std::string_view to_string(Check check) {
  constexpr std::array names{"values",          "unwritten",     "rms",
                             "shape",           "valid_region",  "input_changed",
                             "padding_written", "guard_written", "outside_window",
                             "refused",         "accepted"};
  return names.at(static_cast<std::size_t>(check));
}

bool Failure::count(const Dims& at) {
  if (wrong++ == 0) extent = {at, at};
  for (int axis = 0; axis < at.rank(); ++axis) {
    extent.begin[axis] = std::min(extent.begin[axis], at[axis]);
    extent.end[axis] = std::max(extent.end[axis], at[axis] + 1);
  }
  if (positions.size() < max_positions) positions.push_back(at);
  return samples.size() < max_samples;
}

std::string describe(const Failure& failure) {
  std::string text = fmt::format("check '{}' failed", to_string(failure.check));
  if (!failure.tensor.empty()) text += fmt::format(" on '{}'", failure.tensor);
  if (!failure.detail.empty()) text += ": " + failure.detail;
  if (failure.wrong > 0) {
    text += fmt::format(": {} of {} elements, within {}", failure.wrong, failure.checked,
                        to_string(failure.extent));
  }
  for (const Mismatch& sample : failure.samples) {
    text += fmt::format("\n  at {} got {}, wanted {}, bound {:.3g}", coordinates_text(sample.at), sample.got,
                        sample.wanted, sample.bound);
  }
  return text;
}

}  // namespace opcts::validation
