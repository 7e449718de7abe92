#include "opcts/runner/execution/worker_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "opcts/runner/stopwatch.hpp"

namespace opcts::runner {
namespace {

void require_started(bool succeeded) {
  if (!succeeded) throw RunStopped(fmt::format("cannot start a worker: {}", std::strerror(errno)));
}

/// Above every number that the worker gets, so that handing one over cannot overwrite another.
Descriptor out_of_the_way(const Descriptor& low) {
  require_started(low.is_open());
  Descriptor high(fcntl(low.get(), F_DUPFD_CLOEXEC, protocol::progress_descriptor + 1));
  require_started(high.is_open());
  return high;
}

struct Pipe {
  Descriptor read_end;
  Descriptor write_end;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  require_started(pipe2(ends.data(), O_CLOEXEC) == 0);
  const Pipe low{Descriptor(ends[0]), Descriptor(ends[1])};
  return {out_of_the_way(low.read_end), out_of_the_way(low.write_end)};
}

Descriptor make_memory_file(const char* name) {
  return out_of_the_way(Descriptor(memfd_create(name, MFD_CLOEXEC)));
}

pid_t spawn_self(std::vector<std::string> words, const std::vector<std::pair<int, int>>& handed_over) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const auto& [ours, theirs] : handed_over) posix_spawn_file_actions_adddup2(&actions, ours, theirs);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t id = 0;
  // The link leads to the running program even after its file has been replaced.
  const int error = posix_spawn(&id, "/proc/self/exe", &actions, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  require_started(error == 0);
  return id;
}

/// Leaves the process unreaped, so that its id cannot pass to another before its group is killed.
std::optional<siginfo_t> wait_for(pid_t id, double seconds) {
  const Stopwatch stopwatch;
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    siginfo_t status{};
    if (waitid(P_PID, id, &status, WEXITED | WNOHANG | WNOWAIT) == 0 && status.si_pid == id) return status;
    if (stopwatch.seconds() >= seconds) return std::nullopt;
  }
}

}  // namespace

std::string Ending::text() const {
  if (is_garbled) return "a garbled reply";
  if (signal == 0) return fmt::format("exit code {}", exit_code);
  constexpr std::array<std::pair<int, const char*>, 10> names{{{SIGSEGV, "SIGSEGV"},
                                                               {SIGABRT, "SIGABRT"},
                                                               {SIGBUS, "SIGBUS"},
                                                               {SIGILL, "SIGILL"},
                                                               {SIGFPE, "SIGFPE"},
                                                               {SIGTRAP, "SIGTRAP"},
                                                               {SIGKILL, "SIGKILL"},
                                                               {SIGTERM, "SIGTERM"},
                                                               {SIGINT, "SIGINT"},
                                                               {SIGHUP, "SIGHUP"}}};
  for (const auto& [number, name] : names) {
    if (number == signal) return name;
  }
  return fmt::format("signal {}", signal);
}

WorkerProcess::WorkerProcess(const std::vector<std::string>& arguments)
    : output_(make_memory_file("opcts-output")), progress_(make_memory_file("opcts-progress")) {
  Pipe requests = make_pipe();
  Pipe replies = make_pipe();
  requests_ = std::move(requests.write_end);
  replies_ = std::move(replies.read_end);
  require_started(fcntl(requests_.get(), F_SETFL, O_NONBLOCK) == 0 &&
                  fcntl(replies_.get(), F_SETFL, O_NONBLOCK) == 0 &&
                  fcntl(output_.get(), F_SETFL, O_APPEND) == 0 &&
                  ftruncate(progress_.get(), sizeof(protocol::Progress)) == 0);
  std::vector<std::string> words{program_invocation_name, "worker", "--runner", std::to_string(getpid())};
  words.insert(words.end(), arguments.begin(), arguments.end());
  id_ = spawn_self(std::move(words), {{output_.get(), STDOUT_FILENO},
                                      {output_.get(), STDERR_FILENO},
                                      {requests.read_end.get(), protocol::request_descriptor},
                                      {replies.write_end.get(), protocol::reply_descriptor},
                                      {progress_.get(), protocol::progress_descriptor}});
}

void WorkerProcess::send_requests() { unsent_.erase(0, write_fully(requests_.get(), unsent_)); }

std::vector<std::string> WorkerProcess::receive() {
  std::optional<std::vector<std::string>> lines = reader_.receive(replies_.get());
  has_hung_up_ = !lines;
  return std::move(lines).value_or(std::vector<std::string>());
}

Index WorkerProcess::output_bytes() const {
  struct stat status {};
  fstat(output_.get(), &status);
  return status.st_size;
}

std::string WorkerProcess::take_output(Index end) {
  constexpr Index max_part = 1 << 20;
  if (end <= output_taken_) return "";
  std::string text(std::min(end - output_taken_, max_part), '\0');
  text.resize(std::max<ssize_t>(pread(output_.get(), text.data(), text.size(), output_taken_), 0));
  output_taken_ += std::ssize(text);
  // The file lives in memory.
  fallocate(output_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, output_taken_);
  return text;
}

protocol::Progress WorkerProcess::progress() const {
  protocol::Progress progress;
  if (pread(progress_.get(), &progress, sizeof progress, 0) != sizeof progress) return {};
  progress.variant.back() = '\0';
  return progress;
}

void WorkerProcess::hang_up() {
  requests_ = Descriptor();
  replies_ = Descriptor();
}

Ending WorkerProcess::end(double grace_seconds) {
  if (ending_) return *ending_;
  const std::optional<siginfo_t> status = wait_for(id_, grace_seconds);
  kill(-id_, SIGKILL);
  // A process that is stuck inside a kernel driver may never die, and the run must not wait for it.
  constexpr double seconds_to_die = 5;
  if (wait_for(id_, seconds_to_die)) waitpid(id_, nullptr, 0);
  if (!status) return ending_.emplace(Ending{.signal = SIGKILL, .was_killed = true});
  const bool has_exited = status->si_code == CLD_EXITED;
  return ending_.emplace(has_exited ? Ending{.exit_code = status->si_status}
                                    : Ending{.signal = status->si_status});
}

}  // namespace opcts::runner
