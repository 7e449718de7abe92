#pragma once

#include <string_view>

namespace opcts::runner {

/// Of the result files. docs/formats.md says when it changes.
constexpr int format_version = 1;

std::string_view suite_version();

}  // namespace opcts::runner
