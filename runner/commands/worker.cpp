#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <limits>

#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/descriptor.hpp"
#include "opcts/runner/execution/requests.hpp"
#include "opcts/runner/execution/session.hpp"

namespace opcts::runner {
namespace {

/// False once the runner has stopped listening.
bool send(std::vector<protocol::Reply> replies) {
  const Index output_bytes = lseek(STDERR_FILENO, 0, SEEK_END);
  std::string lines;
  for (protocol::Reply& reply : replies) {
    reply.output_bytes = output_bytes;
    lines += to_line(reply);
  }
  return write_fully(protocol::reply_descriptor, lines) == lines.size();
}

/// A driver on the CPU gains nothing from batches, and without them its output is tied to single cases.
int default_batch(const DeviceInfo& device) {
  // A simulator may call itself both.
  return device.is_gpu && std::ranges::count(device.capabilities, "cpu") == 0 ? max_batch : 1;
}

void serve(Session& session, std::size_t batch, protocol::Progress& progress) {
  Requests requests;
  for (auto names = requests.next(batch); !names.empty(); names = requests.next(batch)) {
    const Index begun_before = progress.begun;
    std::vector<Attempt> attempts = session.judge(names, progress);
    requests.drop(progress.begun - begun_before);
    const bool is_fatal = attempts[0].is_fatal;
    std::vector<protocol::Reply> replies;
    replies.reserve(attempts.size());
    for (Attempt& attempt : attempts) {
      replies.push_back(
          {.attempt = std::move(attempt), .rest_of_batch = std::ssize(attempts) - std::ssize(replies) - 1});
    }
    replies.back().programs_built = session.take_programs_built();
    if (!send(std::move(replies)) || is_fatal) return;
  }
}

/// The other end of execution/worker_process.hpp.
class Worker : public Command {
 public:
  std::string summary() const override { return ""; }

  void declare(Arguments& arguments) override {
    device_.declare(arguments);
    declare_seed(arguments, seed_);
    arguments.option("--batch", "N", "cases on the device at once", batch_, 0, max_batch);
    arguments
        .option("--runner", "PID", "the process to die with", runner_, 1, std::numeric_limits<int>::max())
        .required();
  }

  ExitCode run() override {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "opcts");
    if (getppid() != runner_) refuse("only the runner starts a worker");
    std::signal(SIGPIPE, SIG_IGN);
    // What a driver prints just before it crashes matters most.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    for (const int descriptor :
         {protocol::request_descriptor, protocol::reply_descriptor, protocol::progress_descriptor}) {
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
    void* shared = mmap(nullptr, sizeof(protocol::Progress), PROT_READ | PROT_WRITE, MAP_SHARED,
                        protocol::progress_descriptor, 0);
    if (shared == MAP_FAILED) refuse("only the runner starts a worker");

    std::optional<Session> session;
    try {
      session.emplace(device_, seed_);
    } catch (const std::exception& error) {
      send({{.refusal = error.what()}});
      return ExitCode::could_not_run;
    }
    if (batch_ == 0) batch_ = default_batch(session->device());
    if (send({{.device = session->device()}}))
      serve(*session, batch_, *static_cast<protocol::Progress*>(shared));
    return ExitCode::as_expected;
  }

 private:
  DeviceOptions device_;
  std::uint64_t seed_ = default_seed;
  int runner_ = 0;
  int batch_ = 0;
};

}  // namespace

void add_worker(Registry<CommandPointer>& registry) { registry.add("worker", std::make_unique<Worker>()); }

}  // namespace opcts::runner
