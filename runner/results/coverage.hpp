#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "opcts/core/backend.hpp"

// A plug-in's levels are drawn from what it covers. So a case that it gives up leaves the listing without a
// result, and one that it still covers may leave too, when it gains others and the level is drawn anew.
namespace opcts::runner {

/// Why a plug-in no longer covers a case, by the case's name.
using Uncovered = std::map<std::string, std::string>;

/// Why `catalog` cannot run the case, or why there is no such case any more.
std::optional<std::string> objection_to(const Catalog& catalog, const std::string& name);

/// The operators of some cases, and each one's dtypes and layouts. Every drawing of a level has the same.
class CaseKinds {
 public:
  void add(std::string_view name);
  /// What the case has and none of these has, such as "no case of conv:dtype=f16 ran".
  std::optional<std::string> lack_of(std::string_view name) const;

 private:
  std::set<std::string> kinds_;
};

/// A few cases that stand for all that were added, whatever their order. For each operator they hold every
/// word of every key, every key with every dtype, and the least, greatest, odd and even numbers.
class CoverageSample {
 public:
  /// A case that `is_kept` is preferred to its equals, so that a committed sample changes little.
  void add(const std::string& name, bool is_kept = false);
  /// Without the kept ones.
  std::set<std::string> names() const;

 private:
  struct Holder {
    /// The lowest wins: how extreme the case is, and then its digest, or 0 if it is kept.
    std::pair<double, std::uint64_t> rank;
    std::string name;
  };

  /// By the digest of the trait.
  std::unordered_map<std::uint64_t, Holder> holders_;
};

}  // namespace opcts::runner
