#pragma once

#include <opcts/plugin.h>

#include <span>
#include <string>

#include "opcts/core/host_backend.hpp"

namespace opcts::plugin {

/// Refuses a name that could not stand in a case name, or as the name of a file.
void require_word(std::string_view what, std::string_view word);

/// A loaded plug-in. It is never unloaded, because its threads may outlive any call.
class Library {
 public:
  /// `path` names a file; no folder is searched. Refuses a library that is no plug-in of this version.
  explicit Library(const std::string& path);

  /// The operators that it adds to the suite.
  std::span<const opcts_operator> operators() const {
    return {plugin_->operators, plugin_->operators + plugin_->operator_count};
  }
  /// Refuses a kernel for an operator that is not registered, so register operators() first.
  void require_known_operators() const;

  /// The operators that it has a kernel for: sorted, and each once.
  std::vector<std::string> implemented() const;
  /// Starts no device.
  const Catalog& catalog() const { return catalog_; }
  /// Starts the device. The back end must not outlive this.
  std::unique_ptr<Backend> open() const;

 private:
  const opcts_plugin* plugin_;
  HostCatalog catalog_;
};

}  // namespace opcts::plugin
