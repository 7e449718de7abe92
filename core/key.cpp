#include "opcts/core/key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "opcts/core/errors.hpp"
#include "opcts/core/text.hpp"

namespace opcts {
namespace {

[[noreturn]] void refuse_value(const Key& key, std::string_view text) {
  if (key.numbers == Key::Numbers::none && !key.words.empty()) refuse_unknown(key.name, text, key.words);
  std::string takes = key.numbers == Key::Numbers::integers ? "whole number" : "finite number";
  if (key.numbers == Key::Numbers::none) {
    takes = "a word of letters, digits and underscores";
  } else if (key.length == 0) {
    takes += "s joined by x";
  } else {
    takes = key.length == 1 ? "one " + takes : fmt::format("one {} or {} joined by x", takes, key.length);
  }
  for (const std::string& word : key.words) takes += ", or " + word;
  refuse("{} takes {}, not '{}'", key.name, takes, text.substr(0, 80));
}

template <class Number>
std::vector<Number> parse_numbers(const Key& key, std::string_view text) {
  std::vector<Number> numbers;
  for (const std::string_view part : split(text, 'x')) {
    Number number{};
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (error == std::errc::result_out_of_range)
      refuse("{}: {} is out of range", key.name, part.substr(0, 80));
    if (error != std::errc{} || end != part.data() + part.size()) refuse_value(key, text);
    numbers.push_back(number);
  }
  return numbers;
}

template <class Number>
std::string format_numbers(const Key& key, const std::vector<Number>& numbers) {
  const bool all_equal = std::ranges::adjacent_find(numbers, std::not_equal_to<>()) == numbers.end();
  const bool collapse = key.length > 0 && all_equal && !numbers.empty();
  return fmt::to_string(fmt::join(numbers.begin(), collapse ? numbers.begin() + 1 : numbers.end(), "x"));
}

template <class Number>
void expand(const Key& key, Key::Numbers kind, std::vector<Number>& numbers) {
  if (numbers.size() == 1 && key.length > 1) numbers.resize(key.length, Number{numbers[0]});
  if (kind != key.numbers || numbers.empty() || (key.length > 0 && std::ssize(numbers) != key.length)) {
    refuse_value(key, fmt::to_string(fmt::join(numbers, "x")));
  }
}

bool takes_word(const Key& key, std::string_view word) {
  if (!key.words.empty() || key.numbers != Key::Numbers::none) {
    return std::ranges::find(key.words, word) != key.words.end();
  }
  return !word.empty() &&
         word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

Key with_fallback(Key key, std::string_view fallback) {
  if (!fallback.empty()) key.fallback = key.parse(fallback);
  return key;
}

}  // namespace

Value Key::parse(std::string_view text) const {
  if (numbers == Numbers::none || takes_word(*this, text)) return normalized(std::string(text));
  if (numbers == Numbers::integers) return normalized(parse_numbers<Index>(*this, text));
  return normalized(parse_numbers<float>(*this, text));
}

void Key::require_in_range(Index number) const {
  if (number < min) refuse("{} must be at least {}, not {}", name, min, number);
  if (number > max) refuse("{}={} is past the limit of {}", name, number, max);
}

Value Key::normalized(Value value) const {
  if (auto* integers = std::get_if<Integers>(&value)) {
    expand(*this, Numbers::integers, *integers);
    for (const Index number : *integers) require_in_range(number);
  } else if (auto* reals = std::get_if<Reals>(&value)) {
    expand(*this, Numbers::reals, *reals);
    if (!std::ranges::all_of(*reals, [](float real) { return std::isfinite(real); })) {
      refuse_value(*this, format(value));
    }
  } else if (!takes_word(*this, std::get<std::string>(value))) {
    refuse_value(*this, std::get<std::string>(value));
  }
  return value;
}

std::string Key::format(const Value& value) const {
  if (const auto* integers = std::get_if<Integers>(&value)) return format_numbers(*this, *integers);
  if (const auto* reals = std::get_if<Reals>(&value)) return format_numbers(*this, *reals);
  return std::get<std::string>(value);
}

Key integer_key(std::string name, int length, Index min, std::string_view fallback, std::string help) {
  return with_fallback({std::move(name), std::move(help), Key::Numbers::integers, length, min}, fallback);
}

Key real_key(std::string name, int length, std::string_view fallback, std::string help) {
  return with_fallback({std::move(name), std::move(help), Key::Numbers::reals, length}, fallback);
}

Key flag_key(std::string name, std::string help) {
  return with_fallback({std::move(name), std::move(help), Key::Numbers::integers, 1, 0, 1}, "0");
}

Key word_key(std::string name, std::vector<std::string> words, std::string help) {
  Key key{.name = std::move(name), .help = std::move(help), .words = std::move(words)};
  key.fallback = key.words.front();
  return key;
}

Key or_word(Key key, const std::string& word) {
  key.words.push_back(word);
  key.fallback = word;
  return key;
}

}  // namespace opcts
