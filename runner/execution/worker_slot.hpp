#pragma once

#include <deque>
#include <memory>

#include "opcts/runner/execution/protocol.hpp"
#include "opcts/runner/execution/worker_process.hpp"

namespace opcts::runner {

/// What the workers of one run share.
struct Crew {
  std::vector<std::string> arguments;
  Timeout timeout;
  /// The first that any worker opened.
  std::optional<DeviceInfo> device;
  Canary canary;
  /// Null until the run has begun. What is logged before that waits in `early_log`.
  Recorder* recorder = nullptr;
  std::string early_log;
  bool has_hung_at_exit = false;

  void log(std::string_view text);
  /// A worker ended badly, and no case can carry that.
  void note_stray_ending(const Ending& ending, const std::string& text);
};

/// One worker after another: it starts each, watches it, and replaces it when it dies.
class WorkerSlot {
 public:
  WorkerSlot(Crew& crew, int index) : crew_(crew), index_(index) {}

  /// Takes the next step towards a worker that is known to work, and says whether there is one.
  bool prepare();
  /// Several workers in a row did not start, or did not survive the canary.
  bool has_given_up() const;
  /// Why the last worker did not; empty if it did.
  const std::string& start_failure() const { return start_failure_; }

  /// `seconds` lowers the timeout.
  void submit(std::string name, std::optional<double> seconds = std::nullopt);
  void send() { process_->send_requests(); }
  /// How many cases to have under way, so that it never waits and yet a pause comes soon.
  Index window() const;
  Index cases_under_way() const { return state_ == State::ready ? std::ssize(under_way_) : 0; }
  /// Roughly how long it can go on without more cases.
  double seconds_queued() const { return static_cast<double>(cases_under_way()) * case_seconds_; }

  /// -1 if there is no worker.
  int descriptor() const { return process_ ? process_->reply_descriptor() : -1; }
  /// Takes the replies, and deals with a death or a hang. `seconds` have passed since the last call.
  void advance(double seconds, std::vector<Attempt>& finished);
  /// If a worker has ended since the last call, the cases that it never began.
  std::optional<std::deque<std::string>> take_abandoned() { return std::exchange(abandoned_, std::nullopt); }

  /// Another worker died, and a device that is reset loses every context.
  void doubt() { is_doubted_ = true; }
  /// The two halves of an orderly end.
  void hang_up();
  void retire();

 private:
  enum class State : std::uint8_t { absent, starting, running_canary, ready };

  void take_reply(protocol::Reply reply, std::vector<Attempt>& finished);
  void take_device(const DeviceInfo& device);
  void take_ending(const Ending& ending, std::vector<Attempt>& finished);
  void fail_start(const std::string& cause);
  void forget_process();
  /// For the cases that the worker has begun.
  double allowed_seconds() const;
  /// Within a batch, since the last call. The timeout is for one case.
  bool has_turned_to_another_case();
  /// How many of the cases under way the worker has begun. The first always counts.
  Index cases_begun() const;
  /// Takes the first `cases` of those under way as answered, and returns all but the `blamed` one.
  std::vector<std::string> end_batch(Index cases, Index blamed);
  std::string batch_label(Index cases) const;
  /// Logs what the worker printed up to byte `end`, during the first `cases` under way, and keeps its tail.
  void collect_output(Index end, Index cases);

  Crew& crew_;
  int index_;
  std::unique_ptr<WorkerProcess> process_;
  State state_ = State::absent;
  bool is_doubted_ = true;
  std::deque<std::string> under_way_;
  /// By this worker.
  Index answered_ = 0;
  /// Its progress at the last look.
  Index current_ = 0;
  std::optional<std::deque<std::string>> abandoned_;
  /// Since the last reply, or with no worker since the last one ended.
  double waited_ = 0;
  /// Of the start, or of the cases under way.
  Timeout timeout_;
  /// A moving average.
  double case_seconds_ = 0.01;
  std::string output_tail_;
  int failed_starts_ = 0;
  std::string start_failure_;
};

}  // namespace opcts::runner
