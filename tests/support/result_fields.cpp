#include "support/result_fields.hpp"

#include <nlohmann/json.hpp>

namespace opcts::testing {

std::map<std::string, std::string> field_by_case(const Workspace& here, const std::string& folder,
                                                 const std::string& field) {
  std::map<std::string, std::string> fields;
  for (const std::string& line : lines_of(here.read(folder + "/results.jsonl"))) {
    const auto result = nlohmann::json::parse(line);
    fields[result.at("case")] = result.value(field, "");
  }
  return fields;
}

}  // namespace opcts::testing
