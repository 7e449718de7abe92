#pragma once

#include <deque>
#include <optional>
#include <ostream>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "opcts/core/filter.hpp"
#include "opcts/runner/results/baseline_line.hpp"
#include "opcts/runner/results/result.hpp"
#include "opcts/runner/results/run_info.hpp"
#include "opcts/runner/spool.hpp"

namespace opcts::runner {

/// How a result stands against a baseline.
struct Standing {
  /// Pass, unless the baseline lists the case.
  Status expected = Status::pass;
  /// Whether the gate takes the result. With no baseline it takes a skip too.
  bool is_accepted = true;
  /// The status is as expected, but the entry is tied to other symptoms than these.
  Symptoms new_symptoms;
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
  Standing standing_of(const Result& result) const { return standing_of(result, find(result.name)); }
  /// Cases that a plug-in took when the file was written.
  const std::set<std::string>& must_cover() const { return must_cover_; }
  bool allows_stray_crashes() const { return allows_stray_crashes_; }

  /// Judges a result, and remembers what write_accepting() needs.
  Standing take(const Result& result);
  /// This baseline, comments included, with as few changes as make it accept the run and the results taken.
  /// Each Fail and Flake that had no symptoms is tied to those that it met.
  void write_accepting(std::ostream& out, const RunInfo& info, const Effort& effort);

 private:
  /// Small, since there may be a million.
  struct Line {
    std::size_t text_offset = 0;
    std::uint32_t text_size = 0;
    std::uint32_t number = 0;
    /// Empty for an entry that accepts any.
    Symptoms tie;
    Symptoms met;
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
  /// What an entry's name stands for.
  struct Subject {
    /// The same for all spellings.
    std::uint64_t key = 0;
    std::optional<Filter> filter;
  };
  /// An entry to append.
  struct Addition {
    std::string name;
    Status status;
    Symptoms tie;
  };
  /// Indices into `lines_` of the entries that apply. All have one status.
  using Found = std::vector<std::size_t>;

  void read_line(std::string_view text, std::size_t number);
  Subject subject_of(std::string_view name) const;
  void add_entry(std::string_view name, Symptoms tie);
  void add_tie(std::uint64_t key, Symptoms tie);
  std::optional<Case> case_named(const std::string& name) const;
  Found find(const std::string& name) const;
  Found find_filters(const Case& test) const;
  Status status_of(const Found& found) const {
    return found.empty() ? Status::pass : lines_[found[0]].status;
  }
  /// Empty if they accept any.
  Symptoms tie_of(const Found& found) const;
  Standing standing_of(const Result& result, const Found& found) const;
  bool is_still_filtered(const std::string& name) const;
  void write_line(std::ostream& out, const Line& line, const Uncovered& uncovered) const;

  std::string path_;
  Names names_;
  Spool texts_;
  /// Without the lines that only tie an entry, which are written anew.
  std::deque<Line> lines_;
  std::vector<std::string> devices_;
  std::set<std::string> must_cover_;
  bool allows_stray_crashes_ = false;
  /// By Subject::key. A name may be listed twice with one status.
  std::unordered_multimap<std::uint64_t, std::size_t> entries_;
  /// Those whose entry has not come, and may never.
  std::unordered_map<std::uint64_t, Symptoms> early_ties_;
  std::vector<FilterLine> filters_;
  std::deque<Addition> additions_;
};

}  // namespace opcts::runner
