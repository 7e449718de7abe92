#pragma once

#include <string>
#include <vector>

namespace opcts::gpu::opencl {

/// Why an installed driver offers no device, as a sentence for each cause. The loader passes over a broken
/// driver in silence.
std::vector<std::string> missing_device_causes();

/// Of the platforms that did load.
std::vector<std::string> names_of_empty_platforms();

}  // namespace opcts::gpu::opencl
