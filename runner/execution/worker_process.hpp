#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "opcts/runner/descriptor.hpp"
#include "opcts/runner/execution/line_reader.hpp"
#include "opcts/runner/execution/protocol.hpp"

namespace opcts::runner {

/// How a process ended.
struct Ending {
  int signal = 0;
  int exit_code = 0;
  /// It had not ended by itself.
  bool was_killed = false;
  /// It sent what is no reply.
  bool is_garbled = false;

  /// "SIGSEGV" or "exit code 3".
  std::string text() const;
};

/// This program again, as `opcts worker`, with the descriptors of protocol.hpp. No call blocks but end().
/// It has a process group of its own, so that Ctrl-C reaches only the runner.
class WorkerProcess {
 public:
  /// The worker dies with the calling thread.
  explicit WorkerProcess(const std::vector<std::string>& arguments);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() { end(0); }

  pid_t id() const { return id_; }
  /// Readable when there is a reply, or when the worker has died.
  int reply_descriptor() const { return replies_.get(); }

  void queue_request(std::string_view line) { unsent_.append(line).push_back('\n'); }
  void send_requests();
  /// The whole lines that have come.
  std::vector<std::string> receive();
  /// Whether receive() has met the end of the replies.
  bool has_hung_up() const { return has_hung_up_; }

  /// What it has printed and has not yet been asked for, up to byte `end`. A flood comes in several parts.
  std::string take_output(Index end);
  Index output_bytes() const;
  Index untaken_output_bytes() const { return output_bytes() - output_taken_; }
  protocol::Progress progress() const;

  /// Tells it to exit, which it does after the batch under way.
  void hang_up();
  /// Waits this long for it to exit, and then kills it and whatever it started.
  Ending end(double grace_seconds);

 private:
  pid_t id_ = 0;
  Descriptor requests_;
  Descriptor replies_;
  Descriptor output_;
  Descriptor progress_;
  std::string unsent_;
  LineReader reader_;
  Index output_taken_ = 0;
  bool has_hung_up_ = false;
  std::optional<Ending> ending_;
};

}  // namespace opcts::runner
