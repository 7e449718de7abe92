#include "opcts/gpu/devices.hpp"

#include "opcts/gpu/opencl/missing.hpp"
#include "opcts/runner/command.hpp"
#include "opcts/runner/device.hpp"
#include "opcts/runner/plugin/load.hpp"

namespace opcts::runner {
namespace {

class Devices : public Command {
 public:
  std::string summary() const override { return "Lists the devices, with their ids and capabilities"; }

  void declare(Arguments& arguments) override { declare_plugin(arguments, device_.plugin); }

  ExitCode run() override {
    const std::vector<DeviceInfo> devices = gpu::list_devices();
    if (!device_.plugin.empty()) {
      const DeviceInfo device = device_.open()->device();
      fmt::print("-  {}  {}\n   driver:       {}\n", device.id, device.name, device.driver);
      fmt::print("   kernels for:  {}\n", join(plugin::load(device_.plugin).implemented(), " "));
    }
    for (const std::string& cause : gpu::opencl::missing_device_causes()) fmt::print(stderr, "{}\n", cause);
    // The refusal says what to install.
    if (devices.empty() && device_.plugin.empty()) gpu::choose_device("any", devices);
    for (std::size_t index = 0; index < devices.size(); ++index) {
      const DeviceInfo& device = devices[index];
      fmt::print("{}  {}  {} ({})\n", index, device.id, device.name, device.is_gpu ? "GPU" : "not a GPU");
      fmt::print("   vendor:       {}\n   driver:       {}\n   version:      {}\n", device.vendor,
                 device.driver, device.version);
      fmt::print("   memory:       {}buffers up to {} MiB\n",
                 device.memory_bytes > 0 ? fmt::format("{} MiB, ", device.memory_bytes >> 20) : "",
                 device.max_buffer_bytes >> 20);
      fmt::print("   capabilities: {}\n", join(device.capabilities, " "));
    }
    return ExitCode::as_expected;
  }

 private:
  DeviceOptions device_;
};

}  // namespace

void add_devices(Registry<CommandPointer>& registry) { registry.add("devices", std::make_unique<Devices>()); }

}  // namespace opcts::runner
