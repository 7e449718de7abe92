#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "opcts/runner/device.hpp"
#include "opcts/runner/execution/case_queue.hpp"
#include "opcts/runner/execution/timeouts.hpp"
#include "opcts/runner/results/recorder.hpp"

namespace opcts::runner {

/// One go at one case.
struct Attempt {
  Result result;
  /// A crash, a hang or a lost context: the worker was of no further use.
  bool is_fatal = false;
  int worker = 0;
  /// The other cases of its batch, if any of them may be the cause. They have no result yet.
  std::vector<std::string> company;
};

/// The run cannot go on: the user asked it to stop, or the device is dead. The message says which.
class RunStopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// How to run one case with nothing else on the device.
struct Alone {
  /// A worker that has the program, if any does.
  int worker = 0;
  /// In a process that has run nothing else that failed.
  bool is_fresh = false;
  /// Lowers the timeout.
  std::optional<double> seconds;
};

/// Where cases run. Both ways of running throw RunStopped.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Waits for the driver to start, and refuses if it does not.
  virtual const DeviceInfo& device() = 0;
  /// Where the driver's output and the effort go. Call it before any case runs.
  virtual void report_to(Recorder& recorder) = 0;

  /// Runs cases until there are no more, or `take` has returned false. Those already under way still get to
  /// it.
  virtual void run(CaseQueue& queue, const std::function<bool(Attempt)>& take) = 0;
  virtual Attempt run_alone(const std::string& name, const Alone& how) = 0;
  /// Shuts the driver down.
  virtual void stop() = 0;
};

constexpr int max_batch = 128;

struct WorkerOptions {
  int jobs = 1;
  /// The most cases that a worker has on the device at once; 0 leaves that to the worker.
  int batch = 0;
  Timeout timeout;
};

/// Starts worker processes at once, so that their drivers start while the caller lists its cases.
std::unique_ptr<Executor> start_workers(const DeviceOptions& device, std::uint64_t seed,
                                        const WorkerOptions& options);

/// For debuggers: a crash or a hang takes the whole program with it.
std::unique_ptr<Executor> in_this_process(const DeviceOptions& device, std::uint64_t seed);

}  // namespace opcts::runner
