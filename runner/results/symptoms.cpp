#include "opcts/runner/results/symptoms.hpp"

#include <algorithm>

namespace opcts::runner {
namespace {

using fixtures::Status;
using validation::Check;

constexpr int check_count = static_cast<int>(Check::accepted) + 1;
constexpr int word_count = check_count + 4;
static_assert(word_count <= 16);
constexpr std::uint16_t all_bits = (1U << word_count) - 1;

/// In the order of their bits.
const std::vector<std::string>& all_words() {
  static const std::vector<std::string> words = [] {
    std::vector<std::string> all;
    all.reserve(word_count);
    for (int check = 0; check < check_count; ++check) all.emplace_back(to_string(static_cast<Check>(check)));
    all.insert(all.end(), {"checker", "crash", "timeout", "error"});
    return all;
  }();
  return words;
}

}  // namespace

Symptoms::Symptoms(Status status) {
  if (status == Status::crash || status == Status::timeout || status == Status::error)
    *this = named(to_string(status));
}

Symptoms Symptoms::named(std::string_view word) {
  const auto found = std::ranges::find(all_words(), word);
  if (found == all_words().end() && word != "any") refuse_unknown("symptom", word, all_words());
  Symptoms symptoms;
  symptoms.bits_ = word == "any" ? all_bits : 1U << (found - all_words().begin());
  return symptoms;
}

Symptoms Symptoms::parse(std::string_view text) {
  std::string spaced = lower_case(text);
  std::ranges::replace_if(
      spaced, [](char letter) { return letter == ',' || letter == ';' || letter == '\t'; }, ' ');
  Symptoms symptoms;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) symptoms |= named(word);
  }
  return symptoms;
}

Symptoms Symptoms::mentioned_in(std::string_view reason) {
  const auto says = [&](const std::string& phrase) { return reason.find(phrase) != std::string_view::npos; };
  Symptoms symptoms;
  for (const std::string& word : all_words()) {
    if (says("check '" + word + "' failed") || says("that was attempt 1, a " + word + ";"))
      symptoms |= named(word);
  }
  return symptoms;
}

std::vector<std::string> Symptoms::words() const {
  std::vector<std::string> words;
  for (int bit = 0; bit < word_count; ++bit) {
    if ((bits_ >> bit & 1) != 0) words.push_back(all_words()[bit]);
  }
  return words;
}

std::string Symptoms::text() const { return bits_ == all_bits ? "any" : join(words(), " "); }

Symptoms Symptoms::beyond(Symptoms allowed) const {
  if ((allowed.bits_ & named("values").bits_) != 0) allowed |= named("rms");
  Symptoms rest;
  rest.bits_ = bits_ & ~allowed.bits_;
  return rest;
}

}  // namespace opcts::runner
