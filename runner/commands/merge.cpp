#include <map>

#include "opcts/runner/device.hpp"
#include "opcts/runner/files.hpp"
#include "opcts/runner/results/baseline.hpp"
#include "opcts/runner/results/findings.hpp"
#include "opcts/runner/results/recorder.hpp"
#include "opcts/runner/results/result_folder.hpp"

namespace opcts::runner {
namespace {

namespace fs = std::filesystem;

struct Part {
  fs::path folder;
  RunFile run;
};

/// In the order of their shards. Refuses any but the finished shards of one run, each once.
std::map<int, Part> read_parts(const std::vector<std::string>& folders) {
  std::map<int, Part> parts;
  for (const std::string& folder : folders) {
    Part part{folder, read_finished_run(folder)};
    const RunInfo& info = part.run.info;
    if (info.command == "bench") refuse("{} is a bench run, which has no shards", folder);
    if (!parts.empty()) {
      const Part& other = parts.begin()->second;
      std::optional<std::string> differs = difference(info, other.run.info);
      if (!differs && info.shard.count != other.run.info.shard.count) {
        differs =
            fmt::format("the number of shards: {}, not {}", info.shard.count, other.run.info.shard.count);
      }
      if (differs) refuse("{} differs from {} in {}", folder, other.folder.string(), *differs);
    }
    if (const auto twin = parts.find(info.shard.index); twin != parts.end()) {
      refuse("shard {} is given twice: in {} and in {}", to_string(info.shard), twin->second.folder.string(),
             folder);
    }
    for_each_planned_result(folder, part.run, [](const Result&) {});
    const int index = info.shard.index;
    parts.emplace(index, std::move(part));
  }
  std::vector<std::string> missing;
  for (Shard shard{1, parts.begin()->second.run.info.shard.count}; shard.index <= shard.count;
       ++shard.index) {
    if (!parts.contains(shard.index)) missing.push_back(to_string(shard));
  }
  if (!missing.empty()) refuse("missing shards: {}", clipped(join(missing, " "), 200));
  return parts;
}

/// The shards asked the plug-in about the cases of their own baseline. For another, their results must tell.
Uncovered uncovered_cases(const std::map<int, Part>& parts, const Baseline& baseline) {
  Uncovered uncovered;
  bool was_asked = false;
  for (const auto& [index, part] : parts) {
    was_asked |= part.run.outcome.baseline == baseline.path();
    for (const auto& entry : part.run.info.uncovered) {
      if (baseline.must_cover().contains(entry.first)) uncovered.insert(entry);
    }
  }
  const RunInfo& info = parts.begin()->second.run.info;
  if (was_asked || baseline.must_cover().empty() || !info.runs_plugin() || !info.is_whole_level())
    return uncovered;
  CaseKinds kinds;
  for (const auto& entry : parts)
    for_each_result(entry.second.folder, [&](const Result& result) { kinds.add(result.name); });
  for (const std::string& name : baseline.must_cover()) {
    if (const auto lack = kinds.lack_of(name)) uncovered.emplace(name, *lack);
  }
  return uncovered;
}

class Merge : public Command {
 public:
  std::string summary() const override { return "Joins shards into one run's files"; }

  void declare(Arguments& arguments) override {
    arguments.positional("DIR", "the --out folder of every shard", folders_).required();
    recording_.declare(arguments);
    declare_plugin(arguments, plugin_);
  }

  ExitCode run() override {
    const std::map<int, Part> parts = read_parts(folders_);
    RunInfo whole = parts.begin()->second.run.info;
    whole.shard = {};
    whole.planned = whole.selected;
    Baseline baseline = recording_.read_baseline(whole.command);
    whole.uncovered = uncovered_cases(parts, baseline);
    Recorder recorder(recording_, whole, std::move(baseline));
    Effort& effort = recorder.effort();
    for (const auto& [index, part] : parts) {
      for_each_result(part.folder, [&](const Result& result) { recorder.record(result); });
      if (const fs::path log = part.folder / driver_log_file; fs::exists(log))
        for_each_block(log, [&](std::string_view block) { recorder.log(block); });
      const Effort& spent = part.run.outcome.effort;
      effort.seconds += spent.seconds;
      effort.programs_built += spent.programs_built;
      effort.stray_crashes += spent.stray_crashes;
      for (const std::string& incident : spent.incidents)
        effort.note(fmt::format("shard {}: {}", index, incident));
    }
    for (const auto& entry : parts) recorder.findings().adopt_shrunk_examples(entry.second.folder);
    if (const std::string& used = parts.begin()->second.run.outcome.baseline;
        recording_.baseline.empty() && !used.empty()) {
      effort.note(fmt::format("the shards ran with --baseline {}, and merge was given none", used));
    }
    return recorder.finish();
  }

 private:
  std::vector<std::string> folders_;
  RecorderOptions recording_;
  /// Makes the plug-in's own operators known, so that a baseline can name them.
  std::string plugin_;
};

}  // namespace

void add_merge(Registry<CommandPointer>& registry) { registry.add("merge", std::make_unique<Merge>()); }

}  // namespace opcts::runner
