#pragma once

#include <functional>

#include "opcts/runner/execution/executor.hpp"

namespace opcts::runner {

/// An open device that judges cases by name. It lives in a worker, or with --in-process in the runner.
class Session : private Backend {
 public:
  /// `on_configured` gets each case's variant before any of its kernels runs.
  Session(const DeviceOptions& device, std::uint64_t seed,
          std::function<void(const std::string&)> on_configured = {});

  const DeviceInfo& device() const override { return backend_->device(); }
  /// After a fatal attempt, the session must be replaced.
  Attempt judge(const std::string& name);
  /// Since the last call.
  Index take_programs_built();

 private:
  std::unique_ptr<Operation> configure(const Case& test, const Operands& operands) override;
  bool still_works_after(const fixtures::Verdict& error);

  std::unique_ptr<Backend> backend_;
  std::uint64_t seed_;
  std::function<void(const std::string&)> on_configured_;
  Canary canary_;
  Index programs_taken_ = 0;
};

}  // namespace opcts::runner
