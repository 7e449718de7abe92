#include "opcts/runner/reports/junit.hpp"

#include <algorithm>

#include "opcts/runner/files.hpp"
#include "opcts/runner/reports/markup.hpp"

namespace opcts::runner {
namespace {

// For accepted results, and again for the others, so that passes never crowd out a failure.
constexpr std::size_t max_bytes = 12'000'000;
constexpr std::size_t markup_bytes_per_test = 120;

std::string_view element_for(const Result& result, const Standing& standing) {
  if (standing.is_accepted) return result.status == Status::pass ? "" : "skipped";
  const bool is_error =
      result.status == Status::crash || result.status == Status::timeout || result.status == Status::error;
  return is_error ? "error" : "failure";
}

std::string message_for(const Result& result, const Standing& standing) {
  if (result.status == Status::pass && standing.is_accepted) return "";
  std::string message(to_string(result.status));
  const std::string& cause = result.status == Status::skip ? result.reason : result.symptom;
  if (!cause.empty()) message += ": " + cause;
  if (standing.expected != Status::pass) message += "; " + expectation_text(standing);
  return message;
}

/// At most: "&quot;" is the longest escape.
std::size_t escaped_size(std::string_view text) {
  return text.size() + 5 * std::ranges::count_if(text, [](unsigned char letter) {
                         return letter == '<' || letter == '>' || letter == '&' || letter == '"' ||
                                letter >= 0x80;
                       });
}

std::string seconds_text(double seconds) { return fmt::format("{:.3f}", seconds); }

}  // namespace

void JunitReport::add(const Result& result, const Standing& standing) {
  Suite& suite = suites_[result.op.empty() ? "other" : result.op];
  std::size_t& bytes = standing.is_accepted ? accepted_bytes_ : unexpected_bytes_;
  if (bytes > max_bytes) {
    suite.summed_up.add(result, standing);
    return;
  }
  const Test& test = suite.tests.emplace_back(Test{result.name, result.seconds, element_for(result, standing),
                                                   message_for(result, standing),
                                                   standing.is_accepted ? "" : details_of(result)});
  bytes += markup_bytes_per_test + escaped_size(test.name) + escaped_size(test.message) +
           escaped_size(test.details);
}

void JunitReport::write(const std::filesystem::path& path, const Report& report) {
  if (!report.outcome.is_finished || report.outcome.code == ExitCode::could_not_run) {
    suites_["opcts"].tests.push_back({"the run is complete", 0, "error", report.outcome.summary});
  }
  for (const RunFailure& failure : report.run_failures)
    suites_["opcts"].tests.push_back(
        {failure.requirement, 0, "failure", failure.summary, join(failure.details, "\n")});
  pugi::xml_document document;
  const Element root = Element(document).add(
      "testsuites", {{"name", "opcts"}, {"time", seconds_text(report.outcome.effort.seconds)}});
  for (auto& [name, suite] : suites_) {
    std::vector<Test>& tests = suite.tests;
    std::ranges::sort(tests, {}, &Test::name);
    const Counts& more = suite.summed_up;
    if (more.total() > more.unexpected) tests.push_back({"further cases that ran as expected"});
    if (more.unexpected > 0) {
      tests.push_back({"further cases that failed", 0, "failure",
                       fmt::format("{} more; results.jsonl has them all", more.unexpected)});
    }
    const auto count = [&](std::string_view element) {
      return std::to_string(std::ranges::count(tests, element, &Test::element));
    };
    double seconds = 0;
    for (const Test& test : tests) seconds += test.seconds;
    const Element element = root.add("testsuite", {{"name", name},
                                                   {"tests", std::to_string(tests.size())},
                                                   {"failures", count("failure")},
                                                   {"errors", count("error")},
                                                   {"skipped", count("skipped")},
                                                   {"time", seconds_text(seconds)}});
    const Element properties = element.add("properties");
    properties.add("property", {{"name", "device"}, {"value", report.info.device.name}});
    properties.add("property", {{"name", "driver"}, {"value", report.info.device.driver}});
    properties.add("property", {{"name", "seed"}, {"value", std::to_string(report.info.seed)}});
    const std::string class_name = "opcts." + name;
    for (const Test& test : tests) {
      const Element added = element.add(
          "testcase", {{"classname", class_name}, {"name", test.name}, {"time", seconds_text(test.seconds)}});
      if (!test.element.empty())
        added.add(test.element.data(), {{"message", test.message}}).text(test.details);
    }
  }
  write_file(path, [&](std::ostream& out) { document.save(out, " "); });
}

}  // namespace opcts::runner
