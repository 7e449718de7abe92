#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "opcts/fixtures/verdict.hpp"

namespace opcts::runner {

/// A set of ways to fail: the checks, `checker`, and `crash`, `timeout` and `error`. Signals and error codes
/// are left out, since one fault gives now one and now another.
class Symptoms {
 public:
  Symptoms() = default;
  /// Empty for a status that does not say how a case failed.
  explicit Symptoms(fixtures::Status status);
  /// Takes words between spaces, commas or semicolons, and `any` for all. Refuses an unknown one.
  static Symptoms parse(std::string_view text);
  /// What the reason of a result from opcts 0.1 or 0.2 tells, which stored no more than the first.
  static Symptoms mentioned_in(std::string_view reason);

  bool empty() const { return bits_ == 0; }
  std::vector<std::string> words() const;
  /// As parse() takes it.
  std::string text() const;
  /// Those that `allowed` does not excuse. `values` excuses the milder `rms`.
  Symptoms beyond(Symptoms allowed) const;

  Symptoms& operator|=(Symptoms other) {
    bits_ |= other.bits_;
    return *this;
  }
  friend Symptoms operator|(Symptoms first, Symptoms second) { return first |= second; }
  bool operator==(const Symptoms&) const = default;

 private:
  static Symptoms named(std::string_view word);

  std::uint16_t bits_ = 0;
};

}  // namespace opcts::runner
