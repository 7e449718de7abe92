#include "opcts/runner/device.hpp"

#include "opcts/gpu/devices.hpp"
#include "opcts/gpu/kernel_library.hpp"
#include "opcts/runner/digest.hpp"

namespace opcts::runner {

void DeviceOptions::declare(Arguments& arguments) {
  const std::string help =
      fmt::format("an index, an id, part of a name, gpu, cpu, opencl, gles or any (default {})", selector);
  arguments.option("--device", "DEVICE", help, selector).environment = "OPCTS_DEVICE";
  arguments.option("--kernel-dir", "DIR", "files that replace the embedded kernel files of the same name",
                   kernel_dir);
}

std::vector<std::string> DeviceOptions::words() const {
  std::vector<std::string> all{"--device", selector};
  if (!kernel_dir.empty()) all.insert(all.end(), {"--kernel-dir", kernel_dir});
  return all;
}

std::unique_ptr<Backend> DeviceOptions::open() const {
  return gpu::open_backend(gpu::choose_device(selector), {.kernel_dir = kernel_dir});
}

std::optional<std::string> DeviceOptions::implied_api() const {
  const std::string word = lower_case(selector);
  if (word == "gpu" || word == "cpu" || word == "opencl") return "opencl";
  if (word == "gles") return word;
  return std::nullopt;
}

const Catalog& DeviceOptions::catalog() const {
  const std::optional<std::string> api = implied_api();
  return catalog(api ? *api : gpu::choose_device(selector).api);
}

const Catalog& DeviceOptions::catalog(const std::string& api) const { return gpu::catalog(api); }

std::string program_key(const Case& test, const std::string& api) {
  return api == "opencl" || api == "gles" ? gpu::program_key(test, api) : test.op();
}

Index programs_built(const Backend& backend) {
  const auto* gpu_backend = dynamic_cast<const gpu::GpuBackend*>(&backend);
  return gpu_backend != nullptr ? gpu_backend->programs_built() : 0;
}

std::uint64_t digest_of_kernels(const std::string& kernel_dir) {
  const gpu::KernelLibrary library(kernel_dir);
  NameSet files;
  for (const auto& [name, text] : library.replacements()) files.add(fmt::format("{}/{}", name, text));
  return files.digest;
}

std::string describe(const DeviceInfo& device) {
  return fmt::format("Device: {} ({}), {}", device.name, device.id, device.driver);
}

}  // namespace opcts::runner
