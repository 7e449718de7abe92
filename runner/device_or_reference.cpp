#include "opcts/runner/device_or_reference.hpp"

#include "opcts/runner/version.hpp"

namespace opcts::runner {

std::unique_ptr<Backend> open_unless_reference(const DeviceOptions& options) {
  const bool is_default_replaced = !options.is_chosen && !options.plugin.empty();
  if (lower_case(options.selector) != reference_selector || is_default_replaced) return options.open();
  if (!options.kernel_dir.empty())
    refuse("the reference runs no kernel, so --kernel-dir needs a --device that does");
  return nullptr;
}

DeviceInfo device_of(const Backend* backend) {
  if (backend != nullptr) return backend->device();
  return {.api = std::string(reference_selector),
          .id = std::string(reference_selector),
          .name = "CPU reference",
          .driver = fmt::format("opcts {}", suite_version())};
}

}  // namespace opcts::runner
