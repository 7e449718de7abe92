#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "opcts/gpu/backend.hpp"

namespace opcts::gpu {

/// Every device of every API. This starts the drivers, so the process must not fork afterwards without exec.
std::vector<DeviceInfo> list_devices();

/// By index, id, part of a name, `gpu`, `cpu`, `opencl`, `gles` or `any`. It never falls back: a refusal
/// lists the devices and the option to pass.
DeviceInfo choose_device(std::string_view selector);
/// The same among `devices`.
DeviceInfo choose_device(std::string_view selector, std::span<const DeviceInfo> devices);

struct BackendOptions {
  /// Files that replace the embedded kernel files of the same name; empty for none.
  std::string kernel_dir;
};

/// A back end is for the thread that opens it. On OpenCL, those of one device that are open together share
/// a context and their programs.
std::unique_ptr<GpuBackend> open_backend(const DeviceInfo& device, const BackendOptions& options = {});

/// What "opencl" or "gles" can run. Starts no driver.
const Catalog& catalog(std::string_view api);

/// Equal for legal cases that are likely to run the same programs on the API. Starts no driver, and takes
/// some microseconds. Empty for a case that the API cannot run, or that launches nothing.
std::string program_key(const Case& test, std::string_view api);

}  // namespace opcts::gpu
