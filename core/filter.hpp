#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "opcts/core/case.hpp"

namespace opcts {

/// Selects cases: `deconv`, `im2col:dtype=f16`, `max_*:dtype=q*`. A key that is not named matches any value,
/// and a key at its default matches that default.
class Filter {
 public:
  /// Refuses a pattern that no operator matches, and a key or value that none of those operators takes.
  explicit Filter(std::string_view text);

  /// Whether `text` has `shape=`, and so names one case and is no filter.
  static bool names_one_case(std::string_view text);

  const std::string& text() const { return text_; }
  /// Whether any case of this operator could match.
  bool matches_operator(const std::string& op) const;
  bool matches(const Case& candidate) const;

 private:
  struct Condition {
    std::string key;
    /// Canonical text, or a pattern for it.
    std::string pattern;
  };
  struct OperatorConditions {
    const Contract* contract;
    std::vector<Condition> conditions;
  };

  std::string text_;
  std::vector<OperatorConditions> operators_;
};

}  // namespace opcts
