#include "opcts/runner/execution/signals.hpp"

#include <csignal>

#include "opcts/runner/execution/executor.hpp"
#include "opcts/runner/execution/worker_process.hpp"

namespace opcts::runner {
namespace {

volatile std::sig_atomic_t stop_signal = 0;

void note_stop(int signal) { stop_signal = signal; }

}  // namespace

void survive_write_errors() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
}

void catch_stop_requests() {
  struct sigaction action {};
  action.sa_handler = note_stop;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  struct sigaction earlier {};
  sigaction(SIGHUP, nullptr, &earlier);
  const bool is_under_nohup = earlier.sa_handler == SIG_IGN;
  if (!is_under_nohup) sigaction(SIGHUP, &action, nullptr);
}

void throw_if_asked_to_stop() {
  if (stop_signal != 0) throw RunStopped("it was interrupted by " + Ending{.signal = stop_signal}.text());
}

bool is_stop_signal(int signal) { return signal == SIGINT || signal == SIGTERM || signal == SIGHUP; }

}  // namespace opcts::runner
