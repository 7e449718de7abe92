#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "opcts/core/dims.hpp"

namespace opcts {

using Integers = std::vector<Index>;
using Reals = std::vector<float>;
using Value = std::variant<Integers, Reals, std::string>;

/// The largest value of an integer parameter such as a stride or a pad.
constexpr Index max_parameter = Index{1} << 24;

enum class KeyRole : std::uint8_t {
  /// Defines the tensors and the result, and so seeds the data.
  problem,
  /// Says how the fixture fills, lays out and runs them.
  fixture,
  /// Picks a path through the driver.
  driver,
};

/// One key of a case name, and the values that it takes.
struct Key {
  enum class Numbers : std::uint8_t { none, integers, reals };

  std::string name;
  std::string help;
  Numbers numbers = Numbers::none;
  /// How many numbers; one stands for them all. 0 takes a list of any length.
  int length = 1;
  Index min = 0;
  Index max = max_parameter;
  /// Taken besides numbers. A key with neither takes any word.
  std::vector<std::string> words;
  /// A key without one must be given.
  std::optional<Value> fallback;
  KeyRole role = KeyRole::problem;

  /// Refuses text that the key does not take.
  Value parse(std::string_view text) const;
  /// Checks a value and expands one number to `length`.
  Value normalized(Value value) const;
  void require_in_range(Index number) const;
  /// The canonical text, which parses back.
  std::string format(const Value& value) const;
};

/// An empty `fallback` makes the key required.
Key integer_key(std::string name, int length, Index min, std::string_view fallback, std::string help);
Key real_key(std::string name, int length, std::string_view fallback, std::string help);
Key flag_key(std::string name, std::string help);
/// The first word is the default.
Key word_key(std::string name, std::vector<std::string> words, std::string help);
/// `key`, with `word` as a further value and the default.
Key or_word(Key key, const std::string& word);

}  // namespace opcts
