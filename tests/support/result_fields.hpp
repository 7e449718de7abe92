#pragma once

#include <map>
#include <string>

#include "support/program.hpp"

namespace opcts::testing {

/// One text field of each line of FOLDER/results.jsonl, by case. Empty where a line lacks it.
std::map<std::string, std::string> field_by_case(const Workspace& here, const std::string& folder,
                                                 const std::string& field);

}  // namespace opcts::testing
