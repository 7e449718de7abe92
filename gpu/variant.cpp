#include "opcts/gpu/variant.hpp"

#include <algorithm>
#include <map>

namespace opcts::gpu {

void add_variant(Registry<Variant>& registry, Variant variant) {
  const std::string key = variant.op + "/" + variant.name;
  registry.add(key, std::move(variant));
}

const std::vector<const Variant*>& variants_of(std::string_view op) {
  static const auto by_operator = [] {
    std::map<std::string, std::vector<const Variant*>, std::less<>> all;
    for (const std::string& key : variants().names()) {
      const Variant& variant = variants().at(key);
      all[variant.op].push_back(&variant);
    }
    for (auto& [name, list] : all) std::ranges::stable_sort(list, {}, &Variant::serves);
    return all;
  }();
  static const std::vector<const Variant*> none;
  const auto found = by_operator.find(op);
  return found == by_operator.end() ? none : found->second;
}

}  // namespace opcts::gpu
