#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "opcts/core/backend.hpp"
#include "opcts/fixtures/verdict.hpp"
#include "opcts/runner/command.hpp"
#include "opcts/runner/digest.hpp"
#include "opcts/runner/results/coverage.hpp"
#include "opcts/runner/shard.hpp"
#include "opcts/runner/version.hpp"

namespace opcts::runner {

/// What run.json says about a run before it starts.
struct RunInfo {
  /// "run", "onnx", "check" or "bench".
  std::string command;
  DeviceInfo device;
  std::uint64_t seed = 0;
  std::string kernel_dir;
  /// Of the kernel files or the plug-in. 0 for a command that runs neither.
  std::uint64_t kernel_digest = 0;
  std::string suite{suite_version()};
  /// The arguments that picked the cases, for people.
  std::string selection;
  Shard shard;
  /// The cases of all shards together, and of this one. Empty where a command does not know them ahead.
  NameSet selected;
  NameSet planned;
  /// What the baseline says must be covered, and the plug-in does not take.
  Uncovered uncovered;

  bool runs_plugin() const { return device.api == "plugin" && (command == "run" || command == "bench"); }
  /// Of all shards together. The large level does not have every kind of case.
  bool is_whole_level() const { return selection == "--level quick" || selection == "--level full"; }
};

/// How much work the device did.
struct Effort {
  double seconds = 0;
  Index programs_built = 0;
  /// Trouble that belongs to no case's status, such as a driver that crashed as it shut down.
  std::vector<std::string> incidents;
  /// Those of them that fail the run: the driver crashed or hung between cases, or as it shut down.
  Index stray_crashes = 0;

  /// Keeps the first few.
  void note(const std::string& incident);
};

/// What run.json says about a run once it has ended. The defaults describe one that has not.
struct RunOutcome {
  bool is_finished = false;
  ExitCode code = ExitCode::could_not_run;
  /// One sentence.
  std::string summary = "The run has not finished.";
  std::map<fixtures::Status, Index> counts;
  std::string baseline;
  Effort effort;

  Index cases() const;
  /// "pass", "fail" or "incomplete".
  std::string_view verdict() const;
};

struct RunFile {
  RunInfo info;
  RunOutcome outcome;
};

void write_run_file(const std::filesystem::path& folder, const RunInfo& info, const RunOutcome& outcome);
/// Refuses a missing or damaged file, and another format version.
RunFile read_run_file(const std::filesystem::path& folder);

/// What keeps two runs from being parts of one, such as "the seed: 1, not 2". It overlooks the shard and the
/// device's id, which differ from machine to machine.
std::optional<std::string> difference(const RunInfo& first, const RunInfo& second);

}  // namespace opcts::runner
