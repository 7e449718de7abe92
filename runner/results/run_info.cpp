#include "opcts/runner/results/run_info.hpp"

#include <charconv>

#include "opcts/runner/files.hpp"
#include "opcts/runner/results/json.hpp"

namespace opcts::runner {
namespace {

// As text, since many readers of JSON keep only 53 bits of a number.
std::string digest_text(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

std::uint64_t digest_from(const std::string& text) {
  std::uint64_t digest = 0;
  std::from_chars(text.data(), text.data() + text.size(), digest, 16);
  return digest;
}

Json json_of(const NameSet& names) { return {{"count", names.count}, {"digest", digest_text(names.digest)}}; }

NameSet names_from(const Json& value) { return {value.at("count"), digest_from(value.at("digest"))}; }

RunInfo info_from(const Json& value) {
  const Json& shard = value.at("shard");
  return {.command = value.at("command"),
          .device = device_from(value.at("device")),
          .seed = value.at("seed"),
          .kernel_dir = value.value("kernel_dir", ""),
          .kernel_digest = digest_from(value.value("kernel_digest", "")),
          .suite = value.at("suite_version"),
          .selection = value.at("selection"),
          .shard = {shard.at("index"), shard.at("count")},
          .selected = names_from(value.at("selected")),
          .planned = names_from(value.at("planned")),
          .uncovered = value.value("uncovered", Uncovered())};
}

RunOutcome outcome_from(const Json& value) {
  RunOutcome outcome{.is_finished = value.at("finished"),
                     .code = static_cast<ExitCode>(value.at("exit_code").get<int>()),
                     .summary = value.at("summary"),
                     .baseline = value.value("baseline", ""),
                     .effort = {value.at("seconds"), value.at("programs_built"), value.at("incidents"),
                                value.value("stray_crashes", Index{0})}};
  for (const auto& [status, count] : value.at("counts").items()) {
    outcome.counts[fixtures::parse_status(status)] = count;
  }
  return outcome;
}

std::string cases_text(const RunInfo& info) {
  return fmt::format("{} cases of `{}` (digest {})", info.selected.count, info.selection,
                     digest_text(info.selected.digest));
}

std::string kernels_text(const RunInfo& info) {
  const std::string origin = info.device.api == "plugin" ? "a plug-in" : "embedded";
  return fmt::format("{} (digest {})", info.kernel_dir.empty() ? origin : info.kernel_dir,
                     digest_text(info.kernel_digest));
}

}  // namespace

void Effort::note(const std::string& incident) {
  constexpr std::size_t max_incidents = 20;
  if (incidents.size() < max_incidents) incidents.push_back(clipped(incident, 1000));
}

Index RunOutcome::cases() const {
  Index total = 0;
  for (const auto& entry : counts) total += entry.second;
  return total;
}

std::string_view RunOutcome::verdict() const {
  if (code == ExitCode::could_not_run) return "incomplete";
  return code == ExitCode::failed ? "fail" : "pass";
}

void write_run_file(const std::filesystem::path& folder, const RunInfo& info, const RunOutcome& outcome) {
  Json counts = Json::object();
  for (const auto& [status, count] : outcome.counts) counts[std::string(to_string(status))] = count;
  const double seconds = outcome.effort.seconds;
  Json value{{"format_version", format_version},
             {"suite_version", info.suite},
             {"command", info.command},
             {"seed", info.seed},
             {"device", json_of(info.device)},
             {"driver", info.device.driver},
             {"selection", info.selection},
             {"shard", {{"index", info.shard.index}, {"count", info.shard.count}}},
             {"selected", json_of(info.selected)},
             {"planned", json_of(info.planned)},
             {"finished", outcome.is_finished},
             {"verdict", outcome.verdict()},
             {"exit_code", static_cast<int>(outcome.code)},
             {"summary", outcome.summary},
             {"counts", counts},
             {"seconds", seconds},
             {"cases_per_second", seconds > 0 ? static_cast<double>(outcome.cases()) / seconds : 0},
             {"programs_built", outcome.effort.programs_built},
             {"incidents", outcome.effort.incidents}};
  if (outcome.effort.stray_crashes > 0) value["stray_crashes"] = outcome.effort.stray_crashes;
  if (!info.uncovered.empty()) value["uncovered"] = info.uncovered;
  if (!info.kernel_dir.empty()) value["kernel_dir"] = info.kernel_dir;
  if (info.kernel_digest != 0) value["kernel_digest"] = digest_text(info.kernel_digest);
  if (!outcome.baseline.empty()) value["baseline"] = outcome.baseline;
  write_file(folder / "run.json", json_text(value, 2));
}

RunFile read_run_file(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "run.json";
  const std::string text = read_file(path, 16 * max_line_bytes);
  try {
    return read_json(text, [](const Json& value) {
      if (const int version = value.at("format_version"); version != format_version) {
        refuse("it has format version {}, and this opcts reads version {}", version, format_version);
      }
      return RunFile{info_from(value), outcome_from(value)};
    });
  } catch (const Refusal& refusal) {
    refuse("{}: {}", path.string(), refusal.what());
  }
}

std::optional<std::string> difference(const RunInfo& first, const RunInfo& second) {
  const auto in = [](std::string_view what, const auto& one, const auto& other) {
    return fmt::format("the {}: {}, not {}", what, one, other);
  };
  const auto device_text = [](const DeviceInfo& device) { return device.name + " through " + device.api; };
  if (first.command != second.command) return in("command", first.command, second.command);
  if (first.suite != second.suite) return in("suite version", first.suite, second.suite);
  if (device_text(first.device) != device_text(second.device)) {
    return in("device", device_text(first.device), device_text(second.device));
  }
  if (first.device.driver != second.device.driver)
    return in("driver", first.device.driver, second.device.driver);
  if (first.seed != second.seed) return in("seed", first.seed, second.seed);
  if (first.kernel_digest != second.kernel_digest)
    return in("kernels", kernels_text(first), kernels_text(second));
  if (first.selected != second.selected) return in("cases", cases_text(first), cases_text(second));
  return std::nullopt;
}

}  // namespace opcts::runner
