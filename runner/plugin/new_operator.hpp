#pragma once

#include <opcts/plugin.h>

namespace opcts::plugin {

/// Adds a plug-in's own operator to the contracts, the references and the datasets.
/// `definition` must stay alive. Refuses one that is incomplete, or whose cases are illegal.
void register_operator(const opcts_operator& definition);

}  // namespace opcts::plugin
