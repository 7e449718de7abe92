#pragma once

#include <string>

#include "opcts/gpu/plugin/library.hpp"

namespace opcts::plugin {

/// Loads a plug-in and registers its own operators, the first time that it is asked for.
const Library& load(const std::string& path);

}  // namespace opcts::plugin
