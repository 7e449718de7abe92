#pragma once

#include <cstdio>
#include <filesystem>

#include "opcts/runner/reports/progress.hpp"
#include "opcts/runner/reports/report.hpp"
#include "opcts/runner/stopwatch.hpp"

namespace opcts::runner {

/// What a run prints.
class Console {
 public:
  /// `planned` is 0 if the number of cases is not known.
  explicit Console(Index planned) : progress_(planned, stderr) {}

  void print(std::string_view text, std::FILE* stream = stdout);
  void show_progress(const Counts& counts) { progress_.show(counts, since_start_.seconds()); }
  /// In full for the first few of a kind, by name for the next, and then not at all. `ordinal` counts the
  /// results of this kind from 1.
  void print_unexpected(const Result& result, const Standing& standing, Index ordinal);
  void print_summary(const Report& report, const std::filesystem::path& folder);

 private:
  Progress progress_;
  Stopwatch since_start_;
  Index printed_in_full_ = 0;
  Index printed_ = 0;
  Index held_back_ = 0;
};

}  // namespace opcts::runner
