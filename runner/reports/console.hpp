#pragma once

#include <cstdio>
#include <filesystem>

#include "opcts/runner/reports/report.hpp"
#include "opcts/runner/stopwatch.hpp"

namespace opcts::runner {

/// What a run prints, and its progress line when standard error is a terminal.
class Console {
 public:
  /// `planned` is 0 if the number of cases is not known.
  explicit Console(Index planned);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_progress(); }

  void print(std::string_view text, std::FILE* stream = stdout);
  void show_progress(const Counts& counts);
  /// In full for the first few of a kind, by name for the next, and then not at all. `ordinal` counts the
  /// results of this kind from 1.
  void print_unexpected(const Result& result, const Standing& standing, Index ordinal);
  void print_summary(const Report& report, const std::filesystem::path& folder);

 private:
  void clear_progress();

  Index planned_;
  bool is_terminal_;
  bool shows_progress_ = false;
  Stopwatch since_start_;
  double next_progress_ = 0;
  /// The results that a resumed run began with.
  std::optional<Index> done_at_start_;
  Index printed_in_full_ = 0;
  Index printed_ = 0;
  Index held_back_ = 0;
};

}  // namespace opcts::runner
