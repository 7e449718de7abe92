#pragma once

#include <functional>
#include <string>
#include <vector>

#include "opcts/core/filter.hpp"
#include "opcts/datasets/levels.hpp"
#include "opcts/runner/cli/arguments.hpp"

namespace opcts::runner {

struct SelectionOptions {
  /// Filters and case names.
  std::vector<std::string> words;
  /// Holds more of them, one a line.
  std::string file;
  datasets::Level level = datasets::Level::quick;
  bool is_level_chosen = false;
  /// An ONNX file whose layers take the place of the level, and NAME=EXTENT for its symbolic dimensions.
  std::string model;
  std::vector<std::string> dimensions;

  /// The positional arguments, --cases-from, --level, --model and --dim.
  void declare(Arguments& arguments);
  /// The arguments again, for people.
  std::string text() const;
};

/// Refuses a legal case that `catalog` cannot run as it is named.
void require_runnable(const Catalog& catalog, const Case& test);

/// The cases that some filters and case names stand for: the whole level, if there are none.
class Selection {
 public:
  /// Refuses an illegal case and a bad filter. Lists no dataset.
  explicit Selection(const SelectionOptions& options);

  /// Visits each case once, operator by operator. Refuses a named case that `catalog` cannot run, before any
  /// visit, and a filter that matched nothing, after the last.
  void for_each(const Catalog& catalog, const std::function<void(const Case&)>& visit) const;
  /// The same, in the same order, with several operators listed at once. Those that wait their turn are held
  /// as names, which take far less memory than cases.
  void for_each_name(const Catalog& catalog, int threads,
                     const std::function<void(const std::string&)>& visit) const;

  /// Whether a filter matches the case, be it in the level or not. It may be of an operator that is gone.
  bool filters_admit(const std::string& name) const;

  /// Canonical, and each once.
  const std::vector<std::string>& names() const { return names_; }
  /// Empty if only cases were named.
  const std::vector<Filter>& filters() const { return filters_; }

 private:
  using Visit = std::function<void(const Case&)>;
  /// For each filter, whether it matched any case.
  using Matched = std::vector<bool>;

  void add(std::string_view word);
  bool wants(const std::string& op) const;
  /// Refuses a named case that `catalog` cannot run.
  void require_names_runnable(const Catalog& catalog) const;
  /// The parts that can be listed side by side: operators, or "" for the model.
  std::vector<std::string> parts(const Catalog& catalog) const;
  /// Visits what the filters match in the part, without the cases that were named.
  void list_part(const std::string& part, const Catalog& catalog, Matched& matched, const Visit& visit) const;
  void require_all_matched(const Matched& matched, const Catalog& catalog) const;

  datasets::Level level_;
  std::vector<std::string> names_;
  std::vector<Filter> filters_;
  /// Empty unless there is a model.
  std::vector<Case> layers_;
};

}  // namespace opcts::runner
