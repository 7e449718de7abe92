#pragma once

#include <deque>

#include "opcts/fixtures/case_run.hpp"
#include "opcts/runner/execution/protocol.hpp"
#include "opcts/runner/stopwatch.hpp"

namespace opcts::runner {

/// Cases that go through the fixture in step: all upload, all run, all download. A GPU serves one process at
/// a time, and a turn on it costs more than a small case does.
class Batch {
 public:
  struct Member {
    Member(Backend& backend, const Case& named, std::uint64_t seed)
        : test(named), case_run(backend, test, seed) {}

    Case test;
    fixtures::CaseRun case_run;
    /// Of its own steps. The wait for the device falls to the first.
    double seconds = 0;
  };

  /// `progress` is kept true at every moment, for whoever looks at it after a crash.
  Batch(Backend& backend, std::uint64_t seed, protocol::Progress& progress)
      : backend_(backend), seed_(seed), progress_(progress), first_ordinal_(progress.begun) {}

  /// False once a compile or a large case has taken its time, which also bounds its memory.
  bool has_room() const;
  void add(const std::string& name);
  /// Runs every case to its end.
  std::deque<Member>& finish();

 private:
  void turn_to(std::size_t member);
  void for_each_running(const std::function<void(fixtures::CaseRun&)>& step);

  Backend& backend_;
  std::uint64_t seed_;
  protocol::Progress& progress_;
  Index first_ordinal_;
  std::deque<Member> members_;
  Stopwatch age_;
};

}  // namespace opcts::runner
