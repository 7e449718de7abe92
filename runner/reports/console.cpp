#include "opcts/runner/reports/console.hpp"

namespace opcts::runner {
namespace {

constexpr Index max_full_of_a_kind = 2;
constexpr Index max_full = 30;
constexpr Index max_named_of_a_kind = 50;
constexpr Index max_named = 300;
constexpr std::size_t max_findings = 40;

std::string indented(std::string_view text, int depth) {
  std::string lines;
  if (text.empty()) return lines;
  for (const std::string_view line : split(text, '\n')) lines += fmt::format("{:{}}{}\n", "", depth, line);
  return lines;
}

std::string findings_text(const std::vector<Finding>& findings) {
  std::string text = fmt::format("\n{}:\n", counted(std::ssize(findings), "finding"));
  for (std::size_t i = 0; i < std::min(findings.size(), max_findings); ++i) {
    const Finding& finding = findings[i];
    text += fmt::format("{:2}. {} in {}{}\n", i + 1, to_string(FindingKey::of(finding.example)),
                        counted(finding.count, "case"),
                        finding.in_common.empty() ? "" : "; " + finding.in_common);
    text += fmt::format("    {}: {}\n", finding.shrunk_from.empty() ? "smallest" : "shrunk to",
                        finding.example.name);
    if (!finding.shrunk_from.empty()) text += indented(details_of(finding.example), 6);
  }
  if (findings.size() > max_findings)
    text += fmt::format("    and {} more\n", findings.size() - max_findings);
  return text;
}

}  // namespace

void Console::print(std::string_view text, std::FILE* stream) {
  progress_.clear();
  // A closed pipe or a full log must not cost the run its results. The exit code reports it.
  std::fputs(printable(text).c_str(), stream);
  std::fflush(stream);
}

void Console::print_unexpected(const Result& result, const Standing& standing, Index ordinal) {
  if (ordinal > max_named_of_a_kind || printed_ == max_named) {
    ++held_back_;
    return;
  }
  ++printed_;
  std::string text = fmt::format("{} {}", to_string(result.status), result.name);
  if (standing.expected != Status::pass || !is_failure(result.status)) {
    text += fmt::format(" ({})", expectation_text(standing));
  }
  text += "\n";
  if (ordinal <= max_full_of_a_kind && printed_in_full_++ < max_full) text += indented(details_of(result), 2);
  print(text);
}

void Console::print_summary(const Report& report, const std::filesystem::path& folder) {
  std::string text;
  if (held_back_ > 0)
    text += fmt::format("... and {} more; {} keeps them all\n", held_back_,
                        folder.empty() ? "--out" : "results.jsonl");
  if (!report.findings.empty()) text += findings_text(report.findings);
  if (!text.empty()) text += "\n";
  for (const auto& [reason, count] : report.tally.skip_reasons)
    text += fmt::format("Skipped {}: {}\n", count, reason);
  for (const auto& [name, op] : report.tally.operators) {
    for (const std::string& declaration : op.declarations)
      text += fmt::format("Wider bound for {} {}\n", name, declaration);
  }
  for (const std::string& incident : report.outcome.effort.incidents) text += "Warning: " + incident + "\n";
  for (const RunFailure& failure : report.run_failures) text += indented(join(failure.details, "\n"), 0);
  text += fmt::format("{} in {}\n", counts_text(report.outcome), effort_text(report.outcome));
  if (!folder.empty()) text += fmt::format("Report: {}\n", (folder / "report.html").string());
  if (!folder.empty() && !report.outcome.baseline.empty() && report.outcome.code == ExitCode::failed)
    text += fmt::format("The baseline that would accept this run: {}\n", (folder / "baseline.txt").string());
  if (report.outcome.code == ExitCode::could_not_run) {
    print(text);
    print("opcts: " + report.outcome.summary + "\n", stderr);
  } else {
    print(text + (report.outcome.code == ExitCode::failed ? "FAIL: " : "PASS: ") + report.outcome.summary +
          "\n");
  }
}

}  // namespace opcts::runner
