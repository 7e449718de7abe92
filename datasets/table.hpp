#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "opcts/core/case.hpp"
#include "opcts/datasets/levels.hpp"

namespace opcts::datasets {

/// The values that one choice can take. A value sets the key of the axis's name or, if the operator has no
/// such key, a variable for the dataset's `finish`. One of the form `a=1:b=2` sets several.
struct Axis {
  /// `listed` has spaces between values, the simplest first. `VALUE*3` is drawn three times as often.
  Axis(std::string axis_name, std::string_view listed);

  std::string name;
  std::vector<std::string> values;
  /// An index into `values` for each share of the draws.
  std::vector<int> draws;
};

/// Extents around the vector widths.
constexpr std::string_view tail_extents = "1 2 3 4 5 6 7 8 9 15 16 17 31 32 33";

/// The most that one case may cost.
struct Work {
  /// In all of its tensors together.
  double elements = 0;
  double operations = 0;
};

/// How much of a table one level takes.
struct Share {
  /// Random rows, before those that complete the coverage.
  Index rows = 0;
  Work limit;
};

/// Axes to combine. The common axes (dtype, layout, variant, the fixture's keys) join them, unless the table
/// has its own of the same name. Rows that are illegal, or past the limit, are left out.
struct Table {
  /// Seeds the draws.
  std::string name;
  /// Where two set one key, the earlier wins.
  std::vector<Axis> axes;
  /// Every value is covered, and every value of the first axis with every variant. This asks for all pairs.
  bool every_pair = false;
  /// A level whose limit is zero leaves the table out. The full level adds its share to the quick one's.
  Share quick;
  Share full;
  Share large;
  /// If given, every row is for this variant, and an API that lacks it leaves the table out.
  std::string variant;
};

/// The variables of one row.
class Row {
 public:
  void set(std::string_view name, std::string_view text) { variables_.emplace_back(name, text); }
  /// Empty if no axis set it.
  std::string_view word(std::string_view name) const;
  Index number(std::string_view name, Index fallback = 1) const;
  /// The variables n, c, h and w.
  Image image() const { return {number("n"), number("c"), number("h"), number("w")}; }

 private:
  std::vector<std::pair<std::string_view, std::string_view>> variables_;
};

/// Sets `shape` in the case's layout.
void set_image(Case& test, const Image& image);

}  // namespace opcts::datasets
