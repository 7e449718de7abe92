#include "opcts/runner/reports/console.hpp"

#include <unistd.h>

#include <utility>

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

Console::Console(Index planned) : planned_(planned), is_terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::clear_progress() {
  if (std::exchange(shows_progress_, false)) std::fputs("\r\033[K", stderr);
}

void Console::print(std::string_view text, std::FILE* stream) {
  clear_progress();
  // A closed pipe or a full log must not cost the run its results. The exit code reports it.
  std::fputs(printable(text).c_str(), stream);
  std::fflush(stream);
}

void Console::show_progress(const Counts& counts) {
  if (!done_at_start_) done_at_start_ = counts.total() - 1;
  if (!is_terminal_ || since_start_.seconds() < next_progress_) return;
  next_progress_ = since_start_.seconds() + 0.1;
  const double rate = static_cast<double>(counts.total() - *done_at_start_) / since_start_.seconds();
  std::string line = fmt::format("{} cases", counts.total());
  if (planned_ > 0) {
    const auto left = static_cast<Index>(static_cast<double>(planned_ - counts.total()) / rate);
    line = fmt::format("{}/{} cases, {}:{:02} left", counts.total(), planned_, left / 60, left % 60);
  }
  std::fputs(fmt::format("\r{}, {:.0f}/s, {} unexpected\033[K", line, rate, counts.unexpected).c_str(),
             stderr);
  shows_progress_ = true;
}

void Console::print_unexpected(const Result& result, const Standing& standing, Index ordinal) {
  if (ordinal > max_named_of_a_kind || printed_ == max_named) {
    ++held_back_;
    return;
  }
  ++printed_;
  std::string text = fmt::format("{} {}", to_string(result.status), result.name);
  if (standing.expected != Status::pass || !is_failure(result.status)) {
    text += fmt::format(" ({})", expectation_text(standing.expected));
  }
  text += "\n";
  if (ordinal <= max_full_of_a_kind && printed_in_full_++ < max_full) text += indented(details_of(result), 2);
  print(text);
}

void Console::print_summary(const Report& report, const std::filesystem::path& folder) {
  std::string text;
  if (held_back_ > 0) text += fmt::format("... and {} more; --out keeps them all\n", held_back_);
  if (!report.findings.empty()) text += findings_text(report.findings);
  if (!text.empty()) text += "\n";
  for (const auto& [reason, count] : report.tally.skip_reasons)
    text += fmt::format("Skipped {}: {}\n", count, reason);
  for (const auto& [name, op] : report.tally.operators) {
    for (const std::string& declaration : op.declarations)
      text += fmt::format("Wider bound for {} {}\n", name, declaration);
  }
  for (const std::string& incident : report.outcome.effort.incidents) text += "Warning: " + incident + "\n";
  text += fmt::format("{} in {}\n", counts_text(report.outcome), effort_text(report.outcome));
  if (!folder.empty()) text += fmt::format("Report: {}\n", (folder / "report.html").string());
  if (report.outcome.code == ExitCode::could_not_run) {
    print(text);
    print("opcts: " + report.outcome.summary + "\n", stderr);
  } else {
    print(text + (report.outcome.code == ExitCode::failed ? "FAIL: " : "PASS: ") + report.outcome.summary +
          "\n");
  }
}

}  // namespace opcts::runner
