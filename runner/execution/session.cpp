#include "opcts/runner/execution/session.hpp"

#include <utility>

#include "opcts/fixtures/fixture.hpp"
#include "opcts/runner/stopwatch.hpp"

namespace opcts::runner {

Session::Session(const DeviceOptions& device, std::uint64_t seed,
                 std::function<void(const std::string&)> on_configured)
    : backend_(device.open()), seed_(seed), on_configured_(std::move(on_configured)) {}

std::unique_ptr<Operation> Session::configure(const Case& test, const Operands& operands) {
  std::unique_ptr<Operation> operation = backend_->configure(test, operands);
  if (on_configured_) on_configured_(operation->configuration().variant);
  return operation;
}

Attempt Session::judge(const std::string& name) {
  const Stopwatch stopwatch;
  const Case test = Case::parse(name);
  const fixtures::Verdict verdict = fixtures::judge(*this, test, seed_);
  Attempt attempt{result_of(test, verdict)};
  attempt.result.seconds = stopwatch.seconds();
  canary_.consider(attempt.result);
  attempt.is_fatal = verdict.device_error && !still_works_after(verdict);
  return attempt;
}

// Most errors leave the context usable, and a new one would have to compile every program again.
bool Session::still_works_after(const fixtures::Verdict& error) {
  const bool reached_the_device = error.configuration.has_value();
  if (!canary_.exists()) return !reached_the_device;
  return fixtures::judge(*backend_, Case::parse(canary_.name()), seed_).status == Status::pass;
}

Index Session::take_programs_built() {
  const Index built = programs_built(*backend_);
  return built - std::exchange(programs_taken_, built);
}

}  // namespace opcts::runner
