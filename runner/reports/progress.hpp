#pragma once

#include <cstdio>
#include <optional>

#include "opcts/runner/results/tally.hpp"

namespace opcts::runner {

/// How far a run is: one line that a terminal redraws, or in a log a new line every minute.
class Progress {
 public:
  /// `planned` is 0 if the number of cases is not known.
  Progress(Index planned, std::FILE* stream);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// Call it after each result. `seconds` counts from the start.
  void show(const Counts& counts, double seconds);
  /// Makes room on a terminal for other text.
  void clear();

 private:
  Index planned_;
  std::FILE* stream_;
  bool is_terminal_;
  bool is_drawn_ = false;
  double next_seconds_;
  /// The results that a resumed run began with.
  std::optional<Index> done_at_start_;
};

}  // namespace opcts::runner
