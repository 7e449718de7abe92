#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <csignal>
#include <cstdio>
#include <limits>

#include "opcts/runner/cli/options.hpp"
#include "opcts/runner/descriptor.hpp"
#include "opcts/runner/execution/protocol.hpp"
#include "opcts/runner/execution/session.hpp"

namespace opcts::runner {
namespace {

/// False once the runner has stopped listening.
bool send(protocol::Reply reply) {
  reply.output_bytes = lseek(STDERR_FILENO, 0, SEEK_END);
  const std::string line = to_line(reply);
  return write_fully(protocol::reply_descriptor, line) == line.size();
}

void serve(Session& session, char* shared_variant) {
  std::FILE* requests = fdopen(protocol::request_descriptor, "r");
  std::string line(max_name_length + 2, '\0');
  while (std::fgets(line.data(), static_cast<int>(line.size()), requests) != nullptr) {
    const std::string_view request(line.c_str());
    if (!request.ends_with('\n')) break;
    const Attempt attempt = session.judge(std::string(trim(request)));
    shared_variant[0] = '\0';
    if (!send({.attempt = attempt, .programs_built = session.take_programs_built()}) || attempt.is_fatal)
      break;
  }
  std::fclose(requests);
}

/// The other end of execution/worker_process.hpp.
class Worker : public Command {
 public:
  std::string summary() const override { return ""; }

  void declare(Arguments& arguments) override {
    device_.declare(arguments);
    declare_seed(arguments, seed_);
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
         {protocol::request_descriptor, protocol::reply_descriptor, protocol::variant_descriptor}) {
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
    void* shared =
        mmap(nullptr, protocol::variant_bytes, PROT_WRITE, MAP_SHARED, protocol::variant_descriptor, 0);
    if (shared == MAP_FAILED) refuse("only the runner starts a worker");
    char* variant = static_cast<char*>(shared);

    std::optional<Session> session;
    try {
      session.emplace(device_, seed_, [variant](const std::string& name) {
        variant[name.copy(variant, protocol::variant_bytes - 1)] = '\0';
      });
    } catch (const std::exception& error) {
      send({.refusal = error.what()});
      return ExitCode::could_not_run;
    }
    if (send({.device = session->device()})) serve(*session, variant);
    return ExitCode::as_expected;
  }

 private:
  DeviceOptions device_;
  std::uint64_t seed_ = default_seed;
  int runner_ = 0;
};

}  // namespace

void add_worker(Registry<CommandPointer>& registry) { registry.add("worker", std::make_unique<Worker>()); }

}  // namespace opcts::runner
