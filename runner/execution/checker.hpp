#pragma once

#include <string_view>

#include "opcts/runner/execution/executor.hpp"

namespace opcts::runner {

/// Oclgrind tells of a race or a bad access only by printing. Makes a pass a failure if `output`, which is
/// the end of what the driver printed during the case, holds such a report.
void heed_checker(const DeviceInfo& device, std::string_view output, Attempt& attempt);

}  // namespace opcts::runner
