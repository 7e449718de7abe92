#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "opcts/fixtures/fixture.hpp"

// A folder of test vectors: manifest.json, and a folder of .npy files for each round of each case.
namespace opcts::runner {

struct Manifest {
  struct Vector {
    /// Relative to the manifest.
    std::string folder;
    /// By input_digest().
    std::string digest;
    datasets::Round round;
  };
  struct Entry {
    std::string case_name;
    std::vector<Vector> vectors;
  };

  std::uint64_t seed = 0;
  std::vector<std::string> accuracy;
  std::string suite_version;
  std::vector<Entry> entries;
};

/// Lets `check` tell whether it has the inputs that `export` wrote.
std::string input_digest(std::span<const Tensor> inputs);

/// Writes a folder case by case. It has no manifest until finish(), so a part is never taken for the whole.
class VectorWriter {
 public:
  VectorWriter(std::filesystem::path folder, std::uint64_t seed, const std::vector<std::string>& accuracy);

  void add(const Case& test);
  void finish();

  Index cases() const { return cases_; }
  Index vectors() const { return vectors_; }

 private:
  std::filesystem::path folder_;
  std::uint64_t seed_;
  Accuracy accuracy_;
  std::ofstream manifest_;
  Index cases_ = 0;
  Index vectors_ = 0;
};

/// Refuses a folder that `export` did not finish, and another format version.
Manifest read_manifest(const std::filesystem::path& folder);

}  // namespace opcts::runner
