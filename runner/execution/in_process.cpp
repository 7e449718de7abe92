#include "opcts/runner/execution/session.hpp"

namespace opcts::runner {
namespace {

class InProcess final : public Executor {
 public:
  InProcess(DeviceOptions options, std::uint64_t seed)
      : options_(std::move(options)),
        seed_(seed),
        session_(std::make_unique<Session>(options_, seed)),
        device_(session_->device()) {}

  const DeviceInfo& device() override { return device_; }
  void report_to(Recorder& recorder) override { effort_ = &recorder.effort(); }
  void stop() override { session_.reset(); }

  void run(CaseQueue& queue, const std::function<bool(Attempt)>& take) override {
    while (const std::optional<std::string> name = queue.take(0, 0)) {
      if (!take(run_alone(*name, {}))) return;
    }
  }

  Attempt run_alone(const std::string& name, const Alone& /*how*/) override {
    if (!session_) reopen();
    Attempt attempt = session_->judge(name);
    effort_->programs_built += session_->take_programs_built();
    canary_.consider(attempt.result);
    if (attempt.is_fatal) session_.reset();
    return attempt;
  }

 private:
  void reopen() {
    try {
      session_ = std::make_unique<Session>(options_, seed_);
      if (session_->device().name != device_.name) refuse("it is gone");
      if (canary_.exists() && session_->judge(canary_.name()).result.status == Status::error) {
        refuse("a case that had passed now gives an error; a new process may cure that");
      }
    } catch (const std::runtime_error& error) {
      throw RunStopped(fmt::format("the device stays dead ({})", error.what()));
    }
  }

  DeviceOptions options_;
  std::uint64_t seed_;
  std::unique_ptr<Session> session_;
  DeviceInfo device_;
  Canary canary_;
  Effort* effort_ = nullptr;
};

}  // namespace

std::unique_ptr<Executor> in_this_process(const DeviceOptions& device, std::uint64_t seed) {
  return std::make_unique<InProcess>(device, seed);
}

}  // namespace opcts::runner
