#include "opcts/runner/execution/session.hpp"

#include <utility>

#include "opcts/runner/execution/batch.hpp"

namespace opcts::runner {

std::vector<Attempt> Session::judge(std::span<const std::string> names, protocol::Progress& progress) {
  Batch batch(*backend_, seed_, progress);
  for (auto name = names.begin(); name != names.end() && batch.has_room(); ++name) batch.add(*name);

  std::vector<Attempt> attempts;
  // The first case to get an error code, or better the first that got one after it was configured.
  std::optional<std::size_t> erred;
  bool reached_the_device = false;
  for (Batch::Member& member : batch.finish()) {
    const fixtures::Verdict verdict = member.case_run.take_verdict();
    if (verdict.device_error && !reached_the_device && (!erred || verdict.configuration)) {
      erred = attempts.size();
      reached_the_device = verdict.configuration.has_value();
    }
    attempts.push_back({result_of(member.test, verdict)});
    attempts.back().result.seconds = member.seconds;
    canary_.consider(attempts.back().result);
  }
  if (!erred) return attempts;
  Attempt& blamed = attempts[*erred];
  blamed.is_fatal = !still_works(reached_the_device);
  if (!reached_the_device && !blamed.is_fatal) return attempts;
  for (const Attempt& other : attempts) {
    if (&other != &blamed) blamed.company.push_back(other.result.name);
  }
  return {std::move(blamed)};
}

Attempt Session::judge(const std::string& name) {
  protocol::Progress unwatched;
  return std::move(judge({&name, 1}, unwatched).front());
}

// Most errors leave the context usable, and a new one would have to compile every program again.
bool Session::still_works(bool reached_the_device) {
  if (!canary_.exists()) return !reached_the_device;
  return fixtures::judge(*backend_, Case::parse(canary_.name()), seed_).status == Status::pass;
}

Index Session::take_programs_built() {
  const Index built = programs_built(*backend_);
  return built - std::exchange(programs_taken_, built);
}

}  // namespace opcts::runner
