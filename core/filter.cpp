#include "opcts/core/filter.hpp"

#include <algorithm>

namespace opcts {

Filter::Filter(std::string_view text) : text_(text) {
  const NameFields fields = NameFields::parse(text);
  const std::vector<std::string> names = contracts().names();
  std::string first_objection;
  for (const std::string& name : names) {
    if (!glob_matches(fields.op, name)) continue;
    const Contract& contract = contracts().at(name);
    try {
      std::vector<Condition> conditions;
      for (const auto& [key_name, value] : fields.values) {
        const Key& key = contract.keys[contract.key_index(key_name)];
        const bool is_pattern = value.find_first_of("*?[") != std::string::npos;
        conditions.push_back({key_name, is_pattern ? value : key.format(key.parse(value))});
      }
      operators_.push_back({&contract, std::move(conditions)});
    } catch (const Refusal& refusal) {
      // Another operator that the pattern matches may take the key.
      if (first_objection.empty()) first_objection = refusal.what();
    }
  }
  if (!operators_.empty()) return;
  if (first_objection.empty()) refuse_unknown("operator", fields.op, names);
  throw Refusal(first_objection);
}

bool Filter::names_one_case(std::string_view text) {
  return std::ranges::any_of(NameFields::parse(text).values,
                             [](const auto& field) { return field.first == "shape"; });
}

bool Filter::matches_operator(const std::string& op) const {
  return std::ranges::any_of(operators_, [&](const auto& entry) { return entry.contract->name == op; });
}

bool Filter::matches(const Case& candidate) const {
  const auto entry = std::ranges::find(operators_, &candidate.contract(), &OperatorConditions::contract);
  return entry != operators_.end() && std::ranges::all_of(entry->conditions, [&](const Condition& condition) {
           return glob_matches(condition.pattern, candidate.text(condition.key));
         });
}

}  // namespace opcts
