#pragma once

#include "opcts/runner/reports/markup.hpp"
#include "opcts/runner/results/error_map.hpp"

namespace opcts::runner {

/// Appends a figure of where the errors lie, with memory padding and the valid region drawn in.
void draw_errors(const Element& parent, const ErrorMap& map, const std::string& case_name);

}  // namespace opcts::runner
