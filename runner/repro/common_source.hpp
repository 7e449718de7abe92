#pragma once

#include <string_view>

// The parts of repro.c that are the same for every case and API, in the order in which it holds them.
namespace opcts::runner::common_source {

/// What the case's tables are made of.
extern const std::string_view types;
/// `stop` and `load`.
extern const std::string_view helpers;
/// Follows the API's own functions.
extern const std::string_view checks_and_main;

}  // namespace opcts::runner::common_source
