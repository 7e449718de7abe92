#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "opcts/runner/list_entry.hpp"
#include "opcts/runner/results/symptoms.hpp"

namespace opcts::runner {

/// What one line of a baseline says. All but the entry is said in comments, which other tools pass over.
struct BaselineLine {
  /// It has a status.
  std::optional<ListEntry> entry;
  /// "# fails-with: SYMPTOMS" after the entry, or "# fails-with: SYMPTOMS in NAME" alone on its line.
  Symptoms tie;
  std::string_view tied_name;
  /// "# device: NAME".
  std::optional<std::string_view> device;
  /// "# must-cover: CASE".
  std::optional<std::string_view> must_cover;
  /// "# may-crash-outside-cases".
  bool allows_stray_crashes = false;

  /// Refuses a line that is wrong. The result points into `text`.
  static BaselineLine parse(std::string_view text);
};

// The same lines for writing, each with its newline.
std::string entry_line(std::string_view name, fixtures::Status status);
/// Empty for no symptoms.
std::string tie_line(std::string_view name, Symptoms symptoms);
std::string device_line(std::string_view name);
std::string must_cover_line(std::string_view name);
std::string stray_crashes_line();

/// "Fail", as a baseline spells it.
std::string baseline_word(fixtures::Status status);

}  // namespace opcts::runner
