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
  /// Whether --device or OPCTS_DEVICE set the selector.
  bool is_chosen = false;
  std::string kernel_dir;
  /// The library that is under test in place of a driver; empty for none.
  std::string plugin;

  /// --device, --kernel-dir and --plugin.
  void declare(Arguments& arguments);
  /// The options that give another process the same thing to test.
  std::vector<std::string> words() const;

  /// Starts the driver.
  std::unique_ptr<Backend> open() const;
  /// Of the plug-in, or else of the kernel files.
  std::uint64_t kernel_digest() const;

  /// The API that the selector means, where that is known without a driver.
  std::optional<std::string> implied_api() const;
  /// What the selected device's API can run. Starts the drivers unless the API is implied.
  const Catalog& catalog() const;
  /// The same for a known API. Starts no driver.
  const Catalog& catalog(const std::string& api) const;
  /// How many threads may ask the catalog at once. A plug-in is only ever called from one.
  int listing_threads() const;
};

/// Equal for cases that are likely to run the same programs on the API. Starts no driver.
std::string program_key(const Case& test, const std::string& api);

/// How many programs the back end has had its driver compile; 0 if it does not say.
Index programs_built(const Backend& backend);

/// --plugin alone. It loads the library at once, so that its operators are known before any name is read.
void declare_plugin(Arguments& arguments, std::string& path);

/// One line that says which device a command took.
std::string describe(const DeviceInfo& device);

}  // namespace opcts::runner
