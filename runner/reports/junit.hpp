#pragma once

#include <filesystem>
#include <map>

#include "opcts/runner/reports/report.hpp"

namespace opcts::runner {

/// One test suite for each operator. GitLab refuses a file above 30 MB, so past a budget the further cases of
/// an operator are summed up: one test for those that the gate accepts, and one for the others.
class JunitReport {
 public:
  void add(const Result& result, const Standing& standing);
  void write(const std::filesystem::path& path, const Report& report);

 private:
  struct Test {
    std::string name;
    double seconds = 0;
    /// "failure", "error", "skipped", or empty for a pass.
    std::string_view element;
    std::string message;
    std::string details;
  };
  struct Suite {
    std::vector<Test> tests;
    Counts summed_up;
  };

  std::map<std::string, Suite> suites_;
  std::size_t accepted_bytes_ = 0;
  std::size_t unexpected_bytes_ = 0;
};

}  // namespace opcts::runner
