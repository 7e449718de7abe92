#include <poll.h>

#include <algorithm>
#include <thread>

#include "opcts/runner/execution/signals.hpp"
#include "opcts/runner/execution/worker_slot.hpp"
#include "opcts/runner/results/tally.hpp"
#include "opcts/runner/stopwatch.hpp"

namespace opcts::runner {
namespace {

class WorkerPool final : public Executor {
 public:
  WorkerPool(const DeviceOptions& device, std::uint64_t seed, const WorkerOptions& options)
      : crew_{device.words(), options.timeout} {
    crew_.arguments.insert(crew_.arguments.end(),
                           {"--seed", std::to_string(seed), "--batch", std::to_string(options.batch)});
    for (int index = 0; index < options.jobs; ++index) slots_.emplace_back(crew_, index).prepare();
  }

  const DeviceInfo& device() override {
    while (!crew_.device) {
      if (std::ranges::none_of(slots_, &std::string::empty, &WorkerSlot::start_failure)) {
        throw Refusal(slots_[0].start_failure());
      }
      wait();
    }
    return *crew_.device;
  }

  void report_to(Recorder& recorder) override {
    crew_.recorder = &recorder;
    crew_.canary = recorder.tally().canary;
    recorder.log(std::exchange(crew_.early_log, ""));
  }

  void run(CaseQueue& queue, const std::function<bool(Attempt)>& take) override {
    bool wants_more = true;
    const auto is_busy = [](const WorkerSlot& slot) { return slot.cases_under_way() > 0; };
    for (;;) {
      for (int index = 0; index < std::ssize(slots_); ++index) {
        if (const auto abandoned = slots_[index].take_abandoned()) queue.give_back(index, *abandoned);
        if (wants_more && !queue.empty() && slots_[index].prepare()) feed(index, queue);
      }
      if (std::ranges::none_of(slots_, is_busy) && (!wants_more || queue.empty())) return;
      require_a_live_slot();
      let_replies_gather();
      for (Attempt& attempt : wait()) wants_more &= take(std::move(attempt));
    }
  }

  Attempt run_alone(const std::string& name, const Alone& how) override {
    if (how.is_fresh) slots_[how.worker].retire();
    WorkerSlot* slot = nullptr;
    while ((slot = usable_slot(how.worker)) == nullptr) {
      require_a_live_slot();
      wait();
    }
    slot->submit(name, how.seconds);
    slot->send();
    std::vector<Attempt> finished;
    while (finished.empty()) finished = wait();
    return std::move(finished[0]);
  }

  void stop() override {
    for (WorkerSlot& slot : slots_) slot.hang_up();
    for (WorkerSlot& slot : slots_) slot.retire();
  }

 private:
  void feed(int index, CaseQueue& queue) {
    WorkerSlot& slot = slots_[index];
    if (slot.cases_under_way() > slot.window() / 2) return;
    while (slot.cases_under_way() < slot.window()) {
      std::optional<std::string> name = queue.take(index, slot.window() - 2);
      if (!name) break;
      slot.submit(std::move(*name));
    }
    slot.send();
  }

  /// `preferred`, unless it has trouble starting. Null while there is none yet.
  WorkerSlot* usable_slot(int preferred) {
    for (std::size_t step = 0; step < slots_.size(); ++step) {
      WorkerSlot& slot = slots_[(preferred + step) % slots_.size()];
      if (slot.prepare()) return &slot;
      if (slot.start_failure().empty()) break;
    }
    return nullptr;
  }

  void require_a_live_slot() const {
    if (!std::ranges::all_of(slots_, &WorkerSlot::has_given_up)) return;
    throw RunStopped(
        fmt::format("the device {} stays dead ({})", crew_.device->name, slots_[0].start_failure()));
  }

  /// Waking for every reply would take a tenth of a small case's time from the workers.
  void let_replies_gather() const {
    double seconds = 0.01;
    for (const WorkerSlot& slot : slots_) seconds = std::min(seconds, slot.seconds_queued() / 4);
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
  }

  std::vector<Attempt> wait() {
    throw_if_asked_to_stop();
    std::vector<pollfd> watched;
    for (const WorkerSlot& slot : slots_) watched.push_back({slot.descriptor(), POLLIN, 0});
    constexpr int tick_milliseconds = 20;
    poll(watched.data(), watched.size(), tick_milliseconds);
    // A machine that was suspended, or a runner that was stopped, has not watched a hang.
    constexpr double longest_tick = 0.5;
    const double seconds = std::min(since_tick_.seconds(), longest_tick);
    since_tick_.restart();
    std::vector<Attempt> finished;
    for (WorkerSlot& slot : slots_) slot.advance(seconds, finished);
    if (std::ranges::any_of(finished, &Attempt::is_fatal)) std::ranges::for_each(slots_, &WorkerSlot::doubt);
    return finished;
  }

  Crew crew_;
  std::deque<WorkerSlot> slots_;
  Stopwatch since_tick_;
};

}  // namespace

std::unique_ptr<Executor> start_workers(const DeviceOptions& device, std::uint64_t seed,
                                        const WorkerOptions& options) {
  return std::make_unique<WorkerPool>(device, seed, options);
}

}  // namespace opcts::runner
