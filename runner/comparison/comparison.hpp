#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "opcts/runner/results/run_info.hpp"

namespace opcts::runner {

/// The cases that changed in one way between two runs.
struct ChangeList {
  static constexpr std::size_t max_lines = 200;

  std::string title;
  /// Whether any such change fails the gate.
  bool is_regression = false;
  Index count = 0;
  /// The first `max_lines`.
  std::vector<std::string> lines;

  void add(std::string line) {
    if (++count <= static_cast<Index>(max_lines)) lines.push_back(std::move(line));
  }
};

struct Comparison {
  /// Cases that both runs have.
  Index shared = 0;
  std::vector<ChangeList> changes;
};

struct FinishedRun {
  std::filesystem::path folder;
  RunFile file;
};

Comparison compare_results(const FinishedRun& before, const FinishedRun& after);

/// A change counts if it is beyond both `min_change`, a share of the time, and the measured noise.
Comparison compare_timings(const FinishedRun& before, const FinishedRun& after, double min_change);

}  // namespace opcts::runner
