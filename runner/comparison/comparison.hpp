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

/// Tells a case that a plug-in has given up from one that the new run was not asked for, or did not draw.
class CoverageLoss {
 public:
  /// `plugin` is the new run's, if the user has named it.
  CoverageLoss(const RunInfo& before, const RunInfo& after, const Catalog* plugin);

  void add_new_case(std::string_view name);
  /// For a case that only the old run has, once all of the new run's are added.
  std::optional<std::string> cause(const std::string& name) const;

 private:
  const Catalog* plugin_;
  /// Of the new run, if it was asked for all that the old one was.
  std::optional<CaseKinds> kinds_;
};

Comparison compare_results(const FinishedRun& before, const FinishedRun& after, CoverageLoss loss);

/// A change counts if it is beyond both `min_change`, a share of the time, and the measured noise.
Comparison compare_timings(const FinishedRun& before, const FinishedRun& after, CoverageLoss loss,
                           double min_change);

}  // namespace opcts::runner
