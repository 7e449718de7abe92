#include "opcts/runner/execution/checker.hpp"

#include "opcts/core/text.hpp"

namespace opcts::runner {
namespace {

constexpr std::size_t absent = std::string_view::npos;

// Reports are paragraphs. The compiler's count of its warnings is none.
std::string_view last_report(std::string_view output) {
  std::size_t mark = output.rfind("\n\tKernel: ");
  if (mark == absent) mark = output.rfind("Oclgrind - OpenCL runtime error");
  if (mark == absent) return {};
  const std::size_t gap = output.rfind("\n\n", mark);
  const std::size_t begin = gap == absent ? 0 : gap;
  return trim(output.substr(begin, output.find("\n\n", mark) - begin));
}

}  // namespace

void heed_checker(const DeviceInfo& device, std::string_view output, Attempt& attempt) {
  if (!device.name.starts_with("Oclgrind")) return;
  // After so many reports it falls silent, and only a new process gets more.
  const bool has_fallen_silent = output.find("suppressing further errors") != absent;
  attempt.is_fatal |= has_fallen_silent;
  const std::string_view report = last_report(output);
  if (attempt.result.status == Status::skip || (report.empty() && !has_fallen_silent)) return;
  attempt.result.fails_with |= Symptoms::parse("checker");
  if (attempt.result.status != Status::pass) return;
  attempt.result.status = Status::fail;
  attempt.result.symptom = "checker";
  attempt.result.reason = fmt::format("check 'checker' failed: Oclgrind reports\n{}", report);
}

}  // namespace opcts::runner
