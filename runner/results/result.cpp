#include "opcts/runner/results/result.hpp"

#include <algorithm>
#include <cctype>

namespace opcts::runner {
namespace {

constexpr std::size_t max_reason_bytes = 1 << 14;
// JSON has no infinity or NaN.
constexpr double max_tolerance_used = 1e30;

/// An API's error code, such as CL_OUT_OF_RESOURCES; failing that, the first line with its numbers masked.
std::string symptom_of_error(std::string_view reason) {
  const std::string_view line = reason.substr(0, std::min<std::size_t>(reason.find('\n'), 200));
  for (const std::string_view prefix : {"CL_", "EGL_", "GL_"}) {
    const std::size_t begin = line.find(prefix);
    if (begin == std::string_view::npos) continue;
    const std::size_t end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", begin);
    return std::string(line.substr(begin, end - begin));
  }
  std::string masked;
  for (const unsigned char letter : line) {
    if (std::isdigit(letter) == 0) {
      masked += static_cast<char>(letter);
    } else if (!masked.ends_with('#')) {
      masked += '#';
    }
  }
  return clipped(masked, 60);
}

std::string symptom_of(const fixtures::Verdict& verdict) {
  if (!verdict.failures.empty()) return std::string(to_string(verdict.failures[0].check));
  return verdict.status == Status::error ? symptom_of_error(verdict.reason) : "";
}

Symptoms symptoms_of(const fixtures::Verdict& verdict) {
  Symptoms symptoms(verdict.status);
  for (const validation::Failure& failure : verdict.failures)
    symptoms |= Symptoms::parse(to_string(failure.check));
  return symptoms;
}

std::string declared_sums(const Accuracy& accuracy) {
  if (accuracy.sums == Accuracy::Sums::f32) return "";
  return accuracy.sums == Accuracy::Sums::narrow ? "narrow" : "transformed";
}

}  // namespace

Result result_of(const Case& test, const fixtures::Verdict& verdict) {
  return {.name = test.name(),
          .status = verdict.status,
          .op = test.op(),
          .dtype = test.word("dtype"),
          .variant = verdict.configuration ? verdict.configuration->variant : "",
          .symptom = symptom_of(verdict),
          .fails_with = symptoms_of(verdict),
          .reason = clipped(describe(verdict), max_reason_bytes),
          .compared = verdict.compared,
          .tolerance_used =
              verdict.tolerance_used < max_tolerance_used ? verdict.tolerance_used : max_tolerance_used,
          .sums = verdict.configuration ? declared_sums(verdict.configuration->accuracy) : "",
          .where = map_errors(test, verdict)};
}

std::string clipped(std::string_view text, std::size_t max_bytes) {
  return text.size() <= max_bytes ? std::string(text) : std::string(text.substr(0, max_bytes)) + "...";
}

}  // namespace opcts::runner
