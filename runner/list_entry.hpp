#pragma once

#include <optional>
#include <string_view>

#include "opcts/fixtures/verdict.hpp"

// The lines of baselines and of lists of cases, as people and spreadsheets save them.
namespace opcts::runner {

/// What may stand between a name and its status. No case name holds one.
constexpr std::string_view field_separators = ",;\t";

/// Without the quotes, spaces and separators around it.
std::string_view unwrapped(std::string_view text);

struct ListEntry {
  std::string_view name;
  std::optional<fixtures::Status> status;
};

/// Takes `name` or `name,Status`, with no comment. Gives nothing for an empty row or a row of headings, and
/// refuses an unknown status.
std::optional<ListEntry> parse_list_entry(std::string_view text);

}  // namespace opcts::runner
