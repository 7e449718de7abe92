#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "opcts/core/backend.hpp"
#include "opcts/fixtures/verdict.hpp"

// ONNX's backend tests: folders that hold model.onnx and test_data_set_N/{input,output}_N.pb.
namespace opcts::onnx {

struct BackendTest {
  /// The folder's name, or its path where two folders share a name.
  std::string name;
  std::filesystem::path folder;
};

/// The tests at or under each path, sorted and each once. Refuses a path that holds none.
std::vector<BackendTest> find_backend_tests(std::span<const std::string> paths);

struct BackendTestResult {
  fixtures::Verdict verdict;
  /// What the node became, unless it was skipped before that.
  std::optional<Case> test;
};

/// Holds the reference to the stored outputs, and then `backend`, unless it is null, to the reference.
/// Skips a case that `covered`, unless it is null, objects to. Refuses files that are missing or malformed.
BackendTestResult run_backend_test(const std::filesystem::path& folder, Backend* backend,
                                   const Catalog* covered);

}  // namespace opcts::onnx
