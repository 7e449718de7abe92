#pragma once

#include <filesystem>

#include "opcts/runner/reports/report.hpp"

namespace opcts::runner {

/// One page with no scripts and no outside files, under 5 MB for a run of any size.
void write_html_report(const std::filesystem::path& path, const Report& report);

}  // namespace opcts::runner
