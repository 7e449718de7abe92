#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "opcts/core/backend.hpp"
#include "opcts/runner/cli/arguments.hpp"

namespace opcts::runner {

/// The options that say what is under test. Every command, and every worker, reaches a device through here.
struct DeviceOptions {
  /// A command with another default sets it before it declares.
  std::string selector = "gpu";
  std::string kernel_dir;

  /// --device and --kernel-dir.
  void declare(Arguments& arguments);
  /// The options that give another process the same thing to test.
  std::vector<std::string> words() const;

  /// Starts the driver.
  std::unique_ptr<Backend> open() const;
  /// The API that the selector means, where that is known without a driver.
  std::optional<std::string> implied_api() const;
  /// What the selected device's API can run. Starts the drivers unless the API is implied.
  const Catalog& catalog() const;
  /// The same for a known API. Starts no driver.
  const Catalog& catalog(const std::string& api) const;
};

/// One line that says which device a command took.
std::string describe(const DeviceInfo& device);

}  // namespace opcts::runner
