#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "opcts/core/case.hpp"

namespace opcts::runner {

/// What some cases of one operator have in common: the values of their keys, and their extents.
class Traits {
 public:
  void add(const Case& test);

  /// The few traits that best tell these cases from `others`, such as "dtype=f16 with an odd width". Empty if
  /// none does so beyond chance.
  std::string contrast_with(std::span<const Case> others) const;

 private:
  struct Range {
    Index min;
    Index max;
    /// Bit k is set if some value is a multiple of 2^k, or if some value is not.
    unsigned multiples = 0;
    unsigned non_multiples = 0;
  };
  struct Trait;

  std::vector<Trait> candidates() const;

  Index count_ = 0;
  /// By key. One more than `max_values` means too many to name.
  std::map<std::string, std::set<std::string>> values_;
  /// The keys that some case leaves at their default.
  std::set<std::string> defaulted_;
  std::map<std::string, Range> extents_;
};

}  // namespace opcts::runner
