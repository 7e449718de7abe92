#include "opcts/gpu/devices.hpp"

#include <algorithm>
#include <functional>

#include "opcts/gpu/driver.hpp"
#include "opcts/gpu/opencl/missing.hpp"

namespace opcts::gpu {
namespace {

using Devices = std::span<const DeviceInfo>;

std::string listing(Devices devices) {
  if (devices.empty()) {
    return "This machine offers no device. Install a GPU driver, or for the CPU PoCL (pocl-opencl-icd) or "
           "Mesa "
           "(libegl-mesa0).";
  }
  std::string text = "The devices are:";
  for (std::size_t i = 0; i < devices.size(); ++i) {
    text += fmt::format("\n  {}  {}  {} ({})", i, devices[i].id, devices[i].name,
                        devices[i].is_gpu ? "GPU" : "not a GPU");
  }
  return text + fmt::format("\nPass one, as in --device {}, or --device any.", devices[0].id);
}

const DeviceInfo* first_where(Devices devices, const std::function<bool(const DeviceInfo&)>& matches) {
  const auto found = std::ranges::find_if(devices, matches);
  return found == devices.end() ? nullptr : &*found;
}

// `api` is empty for any.
const DeviceInfo* gpu_or_first(Devices devices, std::string_view api) {
  const auto of_api = [&](const DeviceInfo& device) { return api.empty() || device.api == api; };
  const DeviceInfo* gpu = first_where(devices, [&](const DeviceInfo& it) { return of_api(it) && it.is_gpu; });
  return gpu != nullptr ? gpu : first_where(devices, of_api);
}

const DeviceInfo* find_device(const std::string& word, Devices devices) {
  if (word.empty()) return nullptr;
  if (word == "any") return gpu_or_first(devices, "");
  if (word == "opencl" || word == "gles") return gpu_or_first(devices, word);
  if (word == "gpu" || word == "cpu") {
    return first_where(devices, [&](const DeviceInfo& device) {
      return device.api == "opencl" &&
             (word == "gpu" ? device.is_gpu : std::ranges::count(device.capabilities, "cpu") != 0);
    });
  }
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (word == std::to_string(i) || word == devices[i].id) return &devices[i];
  }
  // A small number is an index even where a name holds it; a longer one may be a model, such as 4090.
  if (word.size() <= 2 && word.find_first_not_of("0123456789") == std::string::npos) return nullptr;
  return first_where(devices, [&](const DeviceInfo& device) {
    return lower_case(device.name).find(word) != std::string::npos;
  });
}

std::vector<DeviceInfo> gles_devices() {
#ifdef OPCTS_GLES
  return gles::list_devices();
#else
  return {};
#endif
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices = opencl::list_devices();
  std::ranges::move(gles_devices(), std::back_inserter(devices));
  return devices;
}

DeviceInfo choose_device(std::string_view selector, Devices devices) {
  const std::string word = lower_case(trim(selector));
  if (const DeviceInfo* device = find_device(word, devices)) return *device;
  if (word == "gpu") refuse("there is no OpenCL GPU. {}", listing(devices));
  refuse("no device matches '{}'. {}", selector, listing(devices));
}

DeviceInfo choose_device(std::string_view selector) {
  // A driver takes time to start and may be broken, so only the API that can answer is started.
  const std::string word = lower_case(trim(selector));
  const bool means_gles = word == "gles" || word.starts_with("gles:");
  const std::vector<DeviceInfo> likely = means_gles ? gles_devices() : opencl::list_devices();
  const DeviceInfo* device = find_device(word, likely);
  if (device != nullptr && (word != "any" || device->is_gpu)) return *device;
  try {
    return choose_device(selector, list_devices());
  } catch (const Refusal& refusal) {
    if (means_gles) throw;
    std::string message = refusal.what();
    for (const std::string& cause : opencl::missing_device_causes()) message += "\n" + cause;
    throw Refusal(message);
  }
}

std::unique_ptr<GpuBackend> open_backend(const DeviceInfo& device, const BackendOptions& options) {
  KernelLibrary library(options.kernel_dir);
  if (device.api == "opencl") return make_backend(device, opencl::open_driver(device, std::move(library)));
#ifdef OPCTS_GLES
  if (device.api == "gles") return make_backend(device, gles::open_driver(device, std::move(library)));
#endif
  refuse("this build has no back end for '{}'", device.api);
}

}  // namespace opcts::gpu
