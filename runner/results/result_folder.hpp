#pragma once

#include <filesystem>
#include <functional>

#include "opcts/runner/results/result.hpp"
#include "opcts/runner/results/run_info.hpp"

// Reads what a run left in its --out folder.
namespace opcts::runner {

constexpr const char* results_file = "results.jsonl";
constexpr const char* driver_log_file = "driver.log";

/// Visits each result, and returns how many bytes they take. A last line with no newline is what a killed
/// run left of a result, and is passed over.
std::size_t for_each_result(const std::filesystem::path& folder,
                            const std::function<void(const Result&)>& visit);

/// Refuses a run that did not finish.
RunFile read_finished_run(const std::filesystem::path& folder);

/// Visits the results of a finished run. After the last, it refuses any but those that `run` planned.
void for_each_planned_result(const std::filesystem::path& folder, const RunFile& run,
                             const std::function<void(const Result&)>& visit);

}  // namespace opcts::runner
