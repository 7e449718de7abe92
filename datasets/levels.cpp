#include "opcts/datasets/levels.hpp"

#include <algorithm>
#include <unordered_set>

#include "opcts/datasets/sampler.hpp"
#include "opcts/datasets/standard_tables.hpp"

namespace opcts::datasets {

void for_each_case(const std::string& op, Level level, const Catalog& catalog,
                   const std::function<void(const Case&)>& visit) {
  std::unordered_set<std::uint64_t> seen;
  const auto offer = [&](const Case& test) {
    const bool is_new = seen.insert(stable_hash(test.name())).second;
    if (is_new) visit(test);
    return is_new;
  };
  const std::vector<Table> tables = with_fenced_twins(datasets().at(op).tables);
  std::vector<Sampler> samplers;
  samplers.reserve(tables.size());
  for (const Table& table : tables) {
    samplers.emplace_back(op, table, catalog, offer)
        .sample(level == Level::large ? table.large : table.quick);
  }
  if (level != Level::full) return;
  for (std::size_t i = 0; i < tables.size(); ++i) samplers[i].sample(tables[i].full);
}

std::vector<Case> network_layers(const std::string& op) {
  const std::vector<Table>& tables = datasets().at(op).tables;
  const auto table = std::ranges::find(tables, "layers", &Table::name);
  if (table == tables.end()) return {};
  const EveryCase catalog;
  const CaseMaker maker(op, *table, catalog);
  std::vector<Case> layers;
  for (Choice choice(maker.axes().size()); choice[0] < std::ssize(maker.axes()[0].values); ++choice[0]) {
    layers.push_back(maker.make(choice, {max_elements, max_operations}, false).value());
  }
  return layers;
}

}  // namespace opcts::datasets
