#pragma once

#include <opcts/plugin.h>

#include "opcts/core/contract.hpp"

namespace opcts::plugin {

/// The contract of a plug-in's own operator, less the common keys. Refuses an incomplete definition.
Contract contract_of(const opcts_operator& definition);

}  // namespace opcts::plugin
