#pragma once

#include <memory>

#include "opcts/runner/device.hpp"

// For the commands whose --device also takes `reference`.
namespace opcts::runner {

constexpr std::string_view reference_selector = "reference";

/// Null for the reference.
std::unique_ptr<Backend> open_unless_reference(const DeviceOptions& options);

/// Takes null for the reference.
DeviceInfo device_of(const Backend* backend);

}  // namespace opcts::runner
