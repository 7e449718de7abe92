#include "opcts/runner/bench/layers.hpp"

#include <algorithm>

#include "opcts/datasets/levels.hpp"
#include "opcts/runner/selection.hpp"

namespace opcts::runner::bench {
namespace {

std::vector<std::string> values_of(const std::string& key, const Contract& contract, const Catalog& catalog) {
  if (key == "variant") {
    std::vector<std::string> names = catalog.variants(contract.name);
    names.insert(names.begin(), "auto");
    return names;
  }
  return contract.keys[contract.key_index(key)].words;
}

Case with_value(Case layer, const std::string& key, const std::string& value) {
  const Dims shape = to_nchw(layer.shape(), layer.layout());
  layer.set_text(key, value);
  return layer.set("shape", from_nchw(shape, layer.layout()));
}

bool can_run(const Catalog& catalog, const Case& test) {
  try {
    validate(test);
    require_runnable(catalog, test);
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

}  // namespace

std::vector<Case> matching_layers(const Filter& filter, const Catalog& catalog) {
  const NameFields fields = NameFields::parse(filter.text());
  std::vector<Case> matching;
  for (const std::string& op : contracts().names()) {
    if (!filter.matches_operator(op)) continue;
    std::vector<Case> layers = datasets::network_layers(op);
    for (const auto& [key, pattern] : fields.values) {
      if (key != "dtype" && key != "layout" && key != "variant") continue;
      std::vector<Case> varied;
      for (const Case& layer : layers) {
        for (const std::string& value : values_of(key, layer.contract(), catalog))
          varied.push_back(with_value(layer, key, value));
      }
      layers = std::move(varied);
    }
    std::ranges::copy_if(layers, std::back_inserter(matching),
                         [&](const Case& layer) { return filter.matches(layer) && can_run(catalog, layer); });
  }
  return matching;
}

}  // namespace opcts::runner::bench
