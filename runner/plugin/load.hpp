#pragma once

#include <optional>
#include <string>
#include <vector>

#include "opcts/gpu/plugin/library.hpp"

namespace opcts::plugin {

/// Loads a plug-in and registers its own operators, the first time that it is asked for.
const Library& load(const std::string& path);

/// What the plug-in with this catalog has kernels for. Nothing for the catalog of a driver.
std::optional<std::vector<std::string>> operators_of(const Catalog& catalog);

}  // namespace opcts::plugin
