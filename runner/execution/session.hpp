#pragma once

#include <span>

#include "opcts/runner/execution/protocol.hpp"

namespace opcts::runner {

/// An open device that judges cases by name. It lives in a worker, or with --in-process in the runner.
class Session {
 public:
  Session(const DeviceOptions& device, std::uint64_t seed) : backend_(device.open()), seed_(seed) {}

  const DeviceInfo& device() const { return backend_->device(); }

  /// Judges the first of `names`, and in one batch with it as many of the next as there is room for. Gives an
  /// attempt for each, or a single one with `company` after a driver error that any of them may have caused.
  /// After a fatal attempt, the session must be replaced.
  std::vector<Attempt> judge(std::span<const std::string> names, protocol::Progress& progress);
  Attempt judge(const std::string& name);

  /// Since the last call.
  Index take_programs_built();

 private:
  bool still_works(bool reached_the_device);

  std::unique_ptr<Backend> backend_;
  std::uint64_t seed_;
  Canary canary_;
  Index programs_taken_ = 0;
};

}  // namespace opcts::runner
