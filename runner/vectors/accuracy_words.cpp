#include "opcts/runner/vectors/accuracy_words.hpp"

#include <algorithm>

namespace opcts::runner {
namespace {

std::vector<std::string> known_words() {
  return {"narrow", "transformed", "truncates", "flushes", "finite", "embedded", "glsl"};
}

}  // namespace

void declare_accuracy(Arguments& arguments, std::vector<std::string>& words) {
  arguments.option("--accuracy", "WORD",
                   "what the target declares about its arithmetic: " + join(known_words(), ", "), words);
}

Accuracy parse_accuracy(std::span<const std::string> words) {
  const std::vector<std::string> known = known_words();
  for (const std::string& word : words) {
    if (std::ranges::find(known, word) == known.end()) refuse_unknown("accuracy", word, known);
  }
  const auto has = [&](std::string_view word) { return std::ranges::find(words, word) != words.end(); };
  if (has("narrow") && has("transformed")) refuse("sums are either narrow or transformed, not both");
  if (has("embedded") && has("glsl")) refuse("functions keep to the limits of embedded or of glsl, not both");
  Accuracy accuracy{.rounds_to_nearest = !has("truncates"),
                    .keeps_subnormals = !has("flushes"),
                    .has_infinities_and_nans = !has("finite")};
  if (has("embedded")) accuracy.functions = Accuracy::Functions::opencl_embedded;
  if (has("glsl")) accuracy.functions = Accuracy::Functions::glsl;
  if (has("narrow")) accuracy.sums = Accuracy::Sums::narrow;
  if (has("transformed")) accuracy.sums = Accuracy::Sums::transformed;
  return accuracy;
}

}  // namespace opcts::runner
