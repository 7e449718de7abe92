#include "opcts/runner/plugin/load.hpp"

#include <map>

#include "opcts/runner/plugin/new_operator.hpp"

namespace opcts::plugin {
namespace {

/// By path.
std::map<std::string, Library>& libraries() {
  static std::map<std::string, Library> loaded;
  return loaded;
}

}  // namespace

const Library& load(const std::string& path) try {
  const auto [entry, is_new] = libraries().try_emplace(path, path);
  if (is_new) {
    for (const opcts_operator& definition : entry->second.operators()) register_operator(definition);
    entry->second.require_known_operators();
  }
  return entry->second;
} catch (const Refusal& refusal) {
  refuse("cannot use the plug-in {}: {}", path, refusal.what());
}

std::optional<std::vector<std::string>> operators_of(const Catalog& catalog) {
  for (const auto& [path, library] : libraries()) {
    if (&library.catalog() == &catalog) return library.implemented();
  }
  return std::nullopt;
}

}  // namespace opcts::plugin
