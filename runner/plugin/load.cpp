#include "opcts/runner/plugin/load.hpp"

#include <map>

#include "opcts/runner/plugin/new_operator.hpp"

namespace opcts::plugin {

const Library& load(const std::string& path) try {
  static std::map<std::string, Library> libraries;
  const auto [entry, is_new] = libraries.try_emplace(path, path);
  if (is_new) {
    for (const opcts_operator& definition : entry->second.operators()) register_operator(definition);
    entry->second.require_known_operators();
  }
  return entry->second;
} catch (const Refusal& refusal) {
  refuse("cannot use the plug-in {}: {}", path, refusal.what());
}

}  // namespace opcts::plugin
