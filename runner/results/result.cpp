#include "opcts/runner/results/result.hpp"

#include <nlohmann/json.hpp>

namespace opcts::runner {

Result result_of(const Case& test, const fixtures::Verdict& verdict) {
  return {.name = test.name(),
          .status = verdict.status,
          .op = test.op(),
          .dtype = test.word("dtype"),
          .variant = verdict.configuration ? verdict.configuration->variant : "",
          .symptom = verdict.failures.empty() ? "" : std::string(to_string(verdict.failures[0].check)),
          .reason = describe(verdict),
          .compared = verdict.compared,
          .tolerance_used = verdict.tolerance_used};
}

std::string to_json_line(const Result& result) {
  const nlohmann::json line{
      {"case", result.name}, {"status", to_string(result.status)}, {"reason", result.reason}};
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace opcts::runner
