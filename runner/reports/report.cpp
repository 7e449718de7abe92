#include "opcts/runner/reports/report.hpp"

#include <algorithm>

#include "opcts/runner/results/json.hpp"

namespace opcts::runner {

std::string printable(std::string_view text) {
  std::string clean(text);
  if (std::ranges::any_of(text, [](unsigned char letter) { return letter >= 0x80; })) {
    clean = Json::parse(json_text(text));
    for (const std::string_view noncharacter : {"\uFFFE", "\uFFFF"}) {
      for (std::size_t at = 0; (at = clean.find(noncharacter, at)) != std::string::npos;) {
        clean.replace(at, noncharacter.size(), "\uFFFD");
      }
    }
  }
  std::erase(clean, '\r');
  std::ranges::replace_if(
      clean,
      [](unsigned char letter) {
        return (letter < ' ' && letter != '\n' && letter != '\t') || letter == 0x7f;
      },
      '?');
  return clean;
}

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string counts_text(const RunOutcome& outcome) {
  std::vector<std::string> parts;
  for (const auto& [status, count] : outcome.counts)
    parts.push_back(fmt::format("{} {}", count, to_string(status)));
  return parts.empty() ? "no results" : join(parts, ", ");
}

std::string effort_text(const RunOutcome& outcome) {
  const Effort& effort = outcome.effort;
  std::string text = fmt::format("{:.1f} s, {:.0f} cases a second", effort.seconds,
                                 static_cast<double>(outcome.cases()) / effort.seconds);
  if (effort.programs_built > 0) text += fmt::format(", {} built", counted(effort.programs_built, "program"));
  return text;
}

std::string expectation_text(const Standing& standing) {
  return "the baseline expects " + baseline_word(standing.expected) +
         (standing.new_symptoms.empty() ? "" : ", but not with " + standing.new_symptoms.text());
}

std::string details_of(const Result& result) {
  std::vector<std::string> parts;
  if (!result.reason.empty()) parts.emplace_back(trim(result.reason));
  if (!result.output.empty()) parts.push_back(fmt::format("last output:\n{}", trim(result.output)));
  if (!result.rerun.empty()) parts.push_back("rerun: " + result.rerun);
  return join(parts, "\n");
}

}  // namespace opcts::runner
