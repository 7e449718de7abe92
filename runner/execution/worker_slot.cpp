#include "opcts/runner/execution/worker_slot.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>

#include "opcts/runner/execution/checker.hpp"
#include "opcts/runner/execution/signals.hpp"

namespace opcts::runner {
namespace {

constexpr int max_failed_starts = 5;
constexpr double min_start_seconds = 30;
constexpr double exit_seconds = 10;
// A hang as the driver shuts down fails the run, so a busy machine must not pass for one.
constexpr double most_shutdown_seconds = 60;
constexpr std::size_t output_tail_bytes = 2000;

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

Result result_of_death(const std::string& name, const Ending& ending, double timeout_seconds) {
  const Case test = Case::parse(name);
  Result result{.name = name, .status = Status::timeout, .op = test.op(), .dtype = test.word("dtype")};
  result.fails_with = Symptoms(ending.was_killed ? Status::timeout : Status::crash);
  if (ending.was_killed) {
    result.symptom = "no answer";
    result.reason = fmt::format("no answer within {:g} s, so the worker was killed", timeout_seconds);
    return result;
  }
  result.status = Status::crash;
  result.symptom = ending.text();
  result.reason = "the worker died with " + ending.text();
  result.signal = ending.signal;
  return result;
}

}  // namespace

void Crew::log(std::string_view text) {
  if (recorder != nullptr) {
    recorder->log(text);
  } else {
    early_log += text;
  }
}

void Crew::note_stray_ending(const Ending& ending, const std::string& text) {
  log("[opcts] " + text + "\n");
  if (recorder == nullptr) return;
  recorder->effort().note(text);
  // A scheduler or the kernel's search for memory may end any process, and that says nothing of the driver.
  const bool is_from_outside =
      !ending.was_killed && (ending.signal == SIGKILL || is_stop_signal(ending.signal));
  if (!is_from_outside) ++recorder->effort().stray_crashes;
}

bool WorkerSlot::has_given_up() const { return failed_starts_ >= max_failed_starts; }

bool WorkerSlot::prepare() {
  // A device may take some seconds to come back from a reset.
  const double pause =
      failed_starts_ == 0 ? 0 : std::min(std::ldexp(0.25, failed_starts_), crew_.timeout.least() / 10);
  if (state_ == State::absent && !has_given_up() && waited_ >= pause) {
    process_ = std::make_unique<WorkerProcess>(crew_.arguments);
    state_ = State::starting;
    waited_ = 0;
    timeout_ = {std::max(crew_.timeout.least(), min_start_seconds)};
  }
  if (state_ != State::ready) return false;
  if (is_doubted_ && under_way_.empty()) {
    is_doubted_ = false;
    if (crew_.canary.exists()) {
      submit(crew_.canary.name());
      send();
      state_ = State::running_canary;
      return false;
    }
  }
  if (is_doubted_) return false;
  failed_starts_ = 0;
  start_failure_.clear();
  return true;
}

void WorkerSlot::submit(std::string name, std::optional<double> seconds) {
  if (under_way_.empty()) waited_ = 0;
  timeout_ = seconds && *seconds < crew_.timeout.least() ? Timeout{seconds} : crew_.timeout;
  process_->queue_request(name);
  under_way_.push_back(std::move(name));
}

Index WorkerSlot::window() const {
  constexpr double seconds_ahead = 0.1;
  return static_cast<Index>(std::clamp(seconds_ahead / case_seconds_, 2.0, 4.0 * max_batch));
}

void WorkerSlot::advance(double seconds, std::vector<Attempt>& finished) {
  waited_ += seconds;
  if (!process_) return;
  send();
  for (const std::string& line : process_->receive()) {
    try {
      take_reply(protocol::parse_reply(line), finished);
    } catch (const protocol::Garbled&) {
      // The driver has written over the worker's memory, or to its descriptors.
      return take_ending({.is_garbled = true}, finished);
    }
    if (!process_) return;
  }
  const bool is_awaited = state_ == State::starting || !under_way_.empty();
  if (process_->has_hung_up()) return take_ending(process_->end(exit_seconds), finished);
  constexpr double silent_seconds = 0.1;
  if (waited_ > silent_seconds && has_turned_to_another_case()) waited_ = 0;
  if (is_awaited && waited_ > timeout_.least() && waited_ > allowed_seconds())
    return take_ending(process_->end(0), finished);
  constexpr Index flood_bytes = 1 << 20;
  if (waited_ > silent_seconds && process_->untaken_output_bytes() > flood_bytes)
    collect_output(process_->output_bytes(), cases_begun());
}

void WorkerSlot::take_reply(protocol::Reply reply, std::vector<Attempt>& finished) {
  waited_ = 0;
  const Index company = reply.attempt ? std::ssize(reply.attempt->company) : 0;
  collect_output(reply.output_bytes, 1 + company + reply.rest_of_batch);
  if (reply.refusal) return fail_start(*reply.refusal);
  if (reply.device) return take_device(*reply.device);
  if (!reply.attempt || company >= std::ssize(under_way_)) throw protocol::Garbled();
  Attempt& attempt = *reply.attempt;
  const auto answered = under_way_.begin() + company + 1;
  const auto named = std::find(under_way_.begin(), answered, attempt.result.name);
  if (named == answered) throw protocol::Garbled();
  attempt.company = end_batch(company + 1, named - under_way_.begin());
  crew_.recorder->effort().programs_built += reply.programs_built;
  if (state_ == State::running_canary) {
    state_ = State::ready;
    output_tail_.clear();
    if (attempt.result.status != Status::error) return;
    return fail_start("a case that had passed now gives: " + first_line(attempt.result.reason));
  }
  heed_checker(*crew_.device, output_tail_, attempt);
  if (is_failure(attempt.result.status)) attempt.result.output = output_tail_;
  if (reply.rest_of_batch == 0) output_tail_.clear();
  crew_.canary.consider(attempt.result);
  // A case that had to compile ends its batch, and says little about the next.
  if (reply.programs_built == 0) case_seconds_ += 0.05 * (attempt.result.seconds - case_seconds_);
  attempt.worker = index_;
  if (attempt.is_fatal) {
    crew_.log(
        fmt::format("[opcts] {}: the context may be lost, so the worker is replaced\n", attempt.result.name));
    process_->hang_up();
    process_->end(exit_seconds);
    forget_process();
  }
  finished.push_back(std::move(attempt));
}

void WorkerSlot::take_device(const DeviceInfo& device) {
  if (!crew_.device) crew_.device = device;
  // With --device any, a dead GPU would otherwise hand the rest of the run to the CPU.
  if (device.name != crew_.device->name || device.id != crew_.device->id) {
    return fail_start(fmt::format("it is gone, and {} ({}) is offered in its place", device.name, device.id));
  }
  state_ = State::ready;
  output_tail_.clear();
}

void WorkerSlot::take_ending(const Ending& ending, std::vector<Attempt>& finished) {
  collect_output(process_->output_bytes(), cases_begun());
  const std::string what = ending.was_killed ? fmt::format("gave no answer within {:g} s", timeout_.least())
                                             : "died with " + ending.text();
  if (state_ == State::starting) return fail_start(fmt::format("the driver {} as it started", what));
  if (state_ == State::running_canary)
    return fail_start(fmt::format("the worker {} on a case that had passed", what));
  if (under_way_.empty()) {
    crew_.note_stray_ending(ending, fmt::format("a worker {} between cases", what));
  } else {
    const protocol::Progress progress = process_->progress();
    const Index current = std::clamp<Index>(progress.current - answered_, 0, cases_begun() - 1);
    Result result = result_of_death(under_way_[current], ending, allowed_seconds());
    if (progress.current >= answered_) result.variant = progress.variant.data();
    result.seconds = waited_;
    result.output = output_tail_;
    crew_.log(fmt::format("[opcts] {}{}: {}\n", cases_begun() > 1 ? "the batch of " : "", result.name,
                          result.reason));
    finished.push_back({std::move(result), true, index_, end_batch(cases_begun(), current)});
  }
  forget_process();
}

double WorkerSlot::allowed_seconds() const {
  double seconds = timeout_.least();
  for (Index i = cases_begun(); i-- > 0;)
    seconds = std::max(seconds, timeout_.of(Case::parse(under_way_[i])));
  return timeout_.fixed ? seconds : std::ceil(seconds);
}

bool WorkerSlot::has_turned_to_another_case() {
  const Index current = process_->progress().current;
  return std::exchange(current_, current) != current && cases_begun() > 1;
}

Index WorkerSlot::cases_begun() const {
  return std::min(std::max<Index>(process_->progress().begun - answered_, 1), std::ssize(under_way_));
}

std::vector<std::string> WorkerSlot::end_batch(Index cases, Index blamed) {
  std::vector<std::string> others;
  for (Index i = 0; i < cases; ++i, under_way_.pop_front()) {
    if (i != blamed) others.push_back(std::move(under_way_.front()));
  }
  answered_ += cases;
  return others;
}

std::string WorkerSlot::batch_label(Index cases) const {
  if (under_way_.empty()) return "a worker between cases";
  if (cases <= 1) return under_way_.front();
  std::string label = "a batch of these cases:";
  for (Index i = 0; i < std::min(cases, std::ssize(under_way_)); ++i) label += "\n[opcts]   " + under_way_[i];
  return label;
}

void WorkerSlot::fail_start(const std::string& cause) {
  under_way_.clear();
  process_->hang_up();
  process_->end(exit_seconds);
  crew_.log(fmt::format("[opcts] a worker did not start: {}\n", cause));
  start_failure_ =
      output_tail_.empty() ? cause : fmt::format("{}\nlast output:\n{}", cause, trim(output_tail_));
  ++failed_starts_;
  forget_process();
}

void WorkerSlot::forget_process() {
  std::deque<std::string>& abandoned = abandoned_ ? *abandoned_ : abandoned_.emplace();
  abandoned.insert(abandoned.end(), under_way_.begin(), under_way_.end());
  under_way_.clear();
  process_->end(0);
  collect_output(process_->output_bytes(), cases_begun());
  process_.reset();
  state_ = State::absent;
  is_doubted_ = true;
  waited_ = 0;
  answered_ = 0;
  output_tail_.clear();
}

void WorkerSlot::collect_output(Index end, Index cases) {
  std::string part = process_->take_output(end);
  if (part.empty()) return;
  crew_.log(fmt::format("[opcts] output of {}\n", batch_label(cases)));
  for (; !part.empty(); part = process_->take_output(end)) {
    crew_.log(part);
    output_tail_ += part;
    output_tail_.erase(0, output_tail_.size() - std::min(output_tail_.size(), output_tail_bytes));
  }
  if (!output_tail_.ends_with('\n')) crew_.log("\n");
}

void WorkerSlot::hang_up() {
  if (process_) process_->hang_up();
}

void WorkerSlot::retire() {
  if (!process_) return;
  process_->hang_up();
  // A run that is cut short does not wait long for a case whose result it will not take.
  const bool is_idle = state_ == State::ready && under_way_.empty();
  const double shutdown_seconds =
      crew_.has_hung_at_exit ? exit_seconds
                             : std::clamp(crew_.timeout.least(), exit_seconds, most_shutdown_seconds);
  const Ending ending = process_->end(is_idle ? shutdown_seconds : 0.5);
  crew_.has_hung_at_exit |= is_idle && ending.was_killed;
  under_way_.clear();
  forget_process();
  if (is_idle && (ending.signal != 0 || ending.exit_code != 0)) {
    crew_.note_stray_ending(ending, fmt::format("a worker {} as it shut the driver down",
                                                ending.was_killed ? "hung" : "died with " + ending.text()));
  }
}

}  // namespace opcts::runner
