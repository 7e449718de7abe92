#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "opcts/runner/results/result.hpp"
#include "opcts/runner/results/traits.hpp"

namespace opcts::runner {

/// What failures with one cause share.
struct FindingKey {
  std::string op;
  std::string variant;
  Status status = Status::fail;
  std::string symptom;

  static FindingKey of(const Result& result) {
    return {result.op, result.variant, result.status, result.symptom};
  }
  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  auto operator<=>(const FindingKey&) const = default;
};

/// "deconv (direct): fail, values".
std::string to_string(const FindingKey& key);

/// A group of failures.
struct Finding {
  Index count = 0;
  /// The smallest case known to fail in this way.
  Result example;
  /// The case of the run that `example` was reduced from, if it was.
  std::string shrunk_from;
  /// Such as "only dtype=f16 with an odd width". Empty if nothing stands out.
  std::string in_common;
  /// The failure whose picture shows the most, since a smallest case has no room for a pattern.
  std::optional<Result> illustration;
};

class Findings {
 public:
  /// Returns how many failures its group now has.
  Index add_failure(const Result& result);
  /// Passing cases show what is special about the failing ones.
  void add_pass(const Result& result);
  /// Makes `smaller` its group's example.
  void replace_example(const Result& smaller, const std::string& shrunk_from);
  /// Takes the shrunk examples that a run left in its folder, unless a group already has a smaller one.
  void adopt_shrunk_examples(const std::filesystem::path& folder);

  /// The largest group first.
  std::vector<Finding> list() const;

 private:
  struct Group {
    Finding finding;
    double example_size = 0;
    Traits traits;
  };
  /// A fair sample that does not depend on the order of the results: the names with the lowest digests.
  using Sample = std::map<std::uint64_t, std::string>;

  std::string in_common(const FindingKey& key, const Group& group) const;

  std::map<FindingKey, Group> groups_;
  /// By operator and variant.
  std::map<std::pair<std::string, std::string>, Sample> passes_;
};

void write_findings_file(const std::filesystem::path& folder, const std::vector<Finding>& findings);
/// Empty if the folder has no findings.json.
std::vector<Finding> read_findings_file(const std::filesystem::path& folder);

}  // namespace opcts::runner
