#pragma once

#include <deque>
#include <optional>
#include <ostream>
#include <string>
#include <unordered_map>
#include <vector>

#include "opcts/core/filter.hpp"
#include "opcts/runner/results/result.hpp"
#include "opcts/runner/spool.hpp"

namespace opcts::runner {

/// How a result stands against a baseline.
struct Standing {
  /// Pass, unless the baseline lists the case.
  Status expected = Status::pass;
  /// Whether the gate takes the result. With no baseline it takes a skip too.
  bool is_accepted = true;
};

/// The results that a user expects, and the changes that would make them accept the run at hand.
class Baseline {
 public:
  enum class Names : std::uint8_t {
    /// Cases and filters; anything else is a mistake.
    cases,
    /// Also the names of stored vectors.
    any,
  };

  /// An empty path stands for no baseline. Refuses a line that is wrong or contradicts another, by number.
  Baseline(std::string path, Names names);

  const std::string& path() const { return path_; }
  /// Refuses a device that the file does not name, if it names any.
  void require_device(const DeviceInfo& device) const;
  /// Refuses a case that filters with different statuses match, unless one of them is the narrowest.
  void require_unambiguous(const Case& test) const;
  Status expected(const std::string& name) const { return status_of(find(name)); }

  /// Judges a result, and remembers what write_accepting() needs.
  Standing take(const Result& result);
  /// This baseline, comments included, with as few changes as make it accept the results taken.
  void write_accepting(std::ostream& out, const DeviceInfo& device);

 private:
  struct Line {
    Spool::Piece text;
    std::uint32_t number = 0;
    Status status = Status::pass;
    bool is_confirmed = false;
    bool is_contradicted = false;

    bool is_obsolete() const { return is_contradicted && !is_confirmed; }
  };
  struct FilterLine {
    Filter filter;
    NameFields fields;
    std::size_t line;
  };
  /// An index into `lines_`, if any line applies.
  using Found = std::optional<std::size_t>;

  void read_line(std::string_view text, std::size_t number);
  void add_entry(std::string_view name);
  void add_name(std::string_view name);
  std::optional<Case> case_named(const std::string& name) const;
  Found find(const std::string& name) const;
  Found find_filter(const Case& test) const;
  Status status_of(Found found) const { return found ? lines_[*found].status : Status::pass; }
  bool is_still_filtered(const std::string& name) const;

  std::string path_;
  Names names_;
  Spool texts_;
  std::deque<Line> lines_;
  std::vector<std::string> devices_;
  /// By the digest of the name. A name may be listed twice with one status.
  std::unordered_multimap<std::uint64_t, std::size_t> named_;
  std::vector<FilterLine> filters_;
  std::deque<std::pair<std::string, Status>> changes_;
};

/// "Fail", as a baseline spells it.
std::string baseline_word(Status status);

}  // namespace opcts::runner
