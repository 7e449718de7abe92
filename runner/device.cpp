#include "opcts/runner/device.hpp"

#include <cstdlib>

#include "opcts/gpu/devices.hpp"
#include "opcts/gpu/kernel_library.hpp"
#include "opcts/runner/digest.hpp"
#include "opcts/runner/execution/machine.hpp"
#include "opcts/runner/plugin/load.hpp"

namespace opcts::runner {
namespace {

constexpr const char* device_variable = "OPCTS_DEVICE";

/// --plugin outranks the variable, but a --device that means something else is a mistake.
std::unique_ptr<Backend> open_plugin(const DeviceOptions& options) {
  if (!options.kernel_dir.empty()) refuse("--kernel-dir does not apply to a plug-in");
  std::unique_ptr<Backend> backend = plugin::load(options.plugin).open();
  const char* variable = std::getenv(device_variable);
  const std::string word = lower_case(options.selector);
  const bool is_typed = options.is_chosen && (variable == nullptr || options.selector != variable);
  if (is_typed && word != "any" && word != backend->device().id &&
      lower_case(backend->device().name).find(word) == std::string::npos) {
    refuse("--plugin is the device under test, so leave out --device {}", options.selector);
  }
  return backend;
}

/// Of the embedded kernel files, or their replacements in `kernel_dir`.
std::uint64_t digest_of_kernels(const std::string& kernel_dir) {
  const gpu::KernelLibrary library(kernel_dir);
  NameSet files;
  for (const auto& [name, embedded] : gpu::embedded_kernel_files()) {
    const auto replaced = library.replacements().find(name);
    files.add(
        fmt::format("{}/{}", name, replaced != library.replacements().end() ? replaced->second : embedded));
  }
  return files.digest;
}

}  // namespace

void declare_plugin(Arguments& arguments, std::string& path) {
  arguments.option("--plugin", "LIB", "a shared library with your own kernels or operators",
                   [&path](const std::string& given) {
                     plugin::load(given);
                     path = given;
                   });
}

void DeviceOptions::declare(Arguments& arguments) {
  const std::string help =
      fmt::format("an index, an id, part of a name, gpu, cpu, opencl, gles or any (default {})", selector);
  const auto choose = [this](const std::string& given) {
    selector = given;
    is_chosen = true;
  };
  arguments.option("--device", "DEVICE", help, choose).environment = device_variable;
  arguments.option("--kernel-dir", "DIR", "files that replace the embedded kernel files of the same name",
                   kernel_dir);
  declare_plugin(arguments, plugin);
}

std::vector<std::string> DeviceOptions::words() const {
  std::vector<std::string> all;
  if (plugin.empty() || is_chosen) all = {"--device", selector};
  if (!plugin.empty()) all.insert(all.end(), {"--plugin", plugin});
  if (!kernel_dir.empty()) all.insert(all.end(), {"--kernel-dir", kernel_dir});
  return all;
}

std::unique_ptr<Backend> DeviceOptions::open() const {
  if (!plugin.empty()) return open_plugin(*this);
  return gpu::open_backend(gpu::choose_device(selector), {.kernel_dir = kernel_dir});
}

std::uint64_t DeviceOptions::kernel_digest() const {
  return plugin.empty() ? digest_of_kernels(kernel_dir) : digest_of_file(plugin);
}

std::optional<std::string> DeviceOptions::implied_api() const {
  if (!plugin.empty()) return "plugin";
  const std::string word = lower_case(selector);
  if (word == "gpu" || word == "cpu" || word == "opencl") return "opencl";
  if (word == "gles") return word;
  return std::nullopt;
}

const Catalog& DeviceOptions::catalog() const {
  const std::optional<std::string> api = implied_api();
  return catalog(api ? *api : gpu::choose_device(selector).api);
}

const Catalog& DeviceOptions::catalog(const std::string& api) const {
  return plugin.empty() ? gpu::catalog(api) : plugin::load(plugin).catalog();
}

int DeviceOptions::listing_threads() const { return plugin.empty() ? usable_cores() : 1; }

std::string program_key(const Case& test, const std::string& api) {
  return api == "opencl" || api == "gles" ? gpu::program_key(test, api) : test.op();
}

Index programs_built(const Backend& backend) {
  const auto* gpu_backend = dynamic_cast<const gpu::GpuBackend*>(&backend);
  return gpu_backend != nullptr ? gpu_backend->programs_built() : 0;
}

std::string describe(const DeviceInfo& device) {
  return fmt::format("Device: {} ({}), {}", device.name, device.id, device.driver);
}

}  // namespace opcts::runner
