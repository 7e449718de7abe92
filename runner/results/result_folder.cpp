#include "opcts/runner/results/result_folder.hpp"

#include "opcts/runner/files.hpp"

namespace opcts::runner {

std::size_t for_each_result(const std::filesystem::path& folder,
                            const std::function<void(const Result&)>& visit) {
  std::size_t bytes = 0;
  for_each_line(folder / results_file, [&](std::string_view line, bool is_ended) {
    if (!is_ended) return;
    if (!trim(line).empty()) visit(parse_result(line));
    bytes += line.size() + 1;
  });
  return bytes;
}

RunFile read_finished_run(const std::filesystem::path& folder) {
  RunFile run = read_run_file(folder);
  if (!run.outcome.is_finished) refuse("the run in {} is unfinished", folder.string());
  return run;
}

void for_each_planned_result(const std::filesystem::path& folder, const RunFile& run,
                             const std::function<void(const Result&)>& visit) {
  NameSet found;
  for_each_result(folder, [&](const Result& result) {
    found.add(result.name);
    visit(result);
  });
  if (found != run.info.planned) {
    refuse("the {} results in {} are not those of the {} cases that it ran", found.count,
           (folder / results_file).string(), run.info.planned.count);
  }
}

}  // namespace opcts::runner
