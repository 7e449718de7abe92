#include "opcts/runner/files.hpp"
#include "opcts/runner/results/findings.hpp"
#include "opcts/runner/results/json.hpp"

namespace opcts::runner {

void write_findings_file(const std::filesystem::path& folder, const std::vector<Finding>& findings) {
  Json all = Json::array();
  for (const Finding& finding : findings) {
    all.push_back({{"count", finding.count},
                   {"in_common", finding.in_common},
                   {"shrunk_from", finding.shrunk_from},
                   {"example", json_of(finding.example)}});
  }
  write_file(folder / "findings.json", json_text(all, 2));
}

std::vector<Finding> read_findings_file(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "findings.json";
  if (!std::filesystem::exists(path)) return {};
  try {
    return read_json(read_file(path), [](const Json& all) {
      std::vector<Finding> findings;
      for (const Json& value : all) {
        findings.push_back({value.at("count"), result_from(value.at("example")), value.at("shrunk_from"),
                            value.at("in_common")});
      }
      return findings;
    });
  } catch (const Refusal& refusal) {
    refuse("{}: {}", path.string(), refusal.what());
  }
}

}  // namespace opcts::runner
