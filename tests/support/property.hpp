#pragma once

#include <functional>
#include <string>

#include "opcts/core/case.hpp"

namespace opcts::testing {

/// Inside a property: a number in [least, most], which RapidCheck draws and shrinks.
Index draw(Index least, Index most);
/// Inside a property: discards the draws unless the case is legal.
void assume_legal(const Case& test);

/// Fails the test, with the smallest draws that it finds, unless `holds` is true for seeded draws.
void check_property(const std::function<bool()>& holds, int runs = 200);

}  // namespace opcts::testing
