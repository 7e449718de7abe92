#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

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
  /// The values that the cases give a key.
  struct Setting {
    const Key* key;
    std::set<std::string> values;
    bool is_ever_default = false;
  };
  /// A number that a case may have, such as its width, and the values that the cases give it.
  struct Quantity {
    std::string name;
    std::function<std::optional<Index>(const Case&)> of;
    Index min = 0;
    Index max = 0;
    /// The fewest and the most factors of 2 in a value.
    int min_twos = 0;
    int max_twos = 0;
  };
  struct Trait {
    std::string text;
    std::function<bool(const Case&)> holds;
  };

  static std::vector<Quantity> quantities_of(const Contract& contract);
  static void add_traits(const Setting& setting, std::vector<Trait>& traits);
  static void add_traits(const Quantity& quantity, std::vector<Trait>& traits);

  Index count_ = 0;
  std::vector<Setting> settings_;
  /// Those that every case has.
  std::vector<Quantity> quantities_;
};

}  // namespace opcts::runner
