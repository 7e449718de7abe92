#pragma once

#include "opcts/runner/execution/supervisor.hpp"

namespace opcts::runner {

/// Reduces one case of each finding, within about `seconds` for them all. Candidates run through the
/// executor, so one that crashes or hangs costs only a worker.
void shrink_findings(Executor& executor, Recorder& recorder, const Catalog& catalog, const RunPolicy& policy,
                     double seconds);

}  // namespace opcts::runner
