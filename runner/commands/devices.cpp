#include "opcts/gpu/devices.hpp"

#include "opcts/runner/command.hpp"

namespace opcts::runner {
namespace {

class Devices : public Command {
 public:
  std::string summary() const override { return "Lists the devices, with their ids and capabilities"; }

  void declare(Arguments& /*arguments*/) override {}

  ExitCode run() override {
    const std::vector<DeviceInfo> devices = gpu::list_devices();
    // The refusal says what to install.
    if (devices.empty()) gpu::choose_device("any", devices);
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
};

}  // namespace

void add_devices(Registry<CommandPointer>& registry) { registry.add("devices", std::make_unique<Devices>()); }

}  // namespace opcts::runner
