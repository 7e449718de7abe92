#include "opcts/runner/execution/batch.hpp"

#include <algorithm>

namespace opcts::runner {

using fixtures::CaseRun;

bool Batch::has_room() const {
  constexpr double seconds_to_gather = 0.02;
  return members_.empty() || (backend_.overlaps() && age_.seconds() < seconds_to_gather);
}

void Batch::turn_to(std::size_t member) {
  progress_.current = first_ordinal_ + static_cast<Index>(member);
  const std::string_view variant = member < members_.size() ? members_[member].case_run.variant() : "";
  progress_.variant.at(variant.copy(progress_.variant.data(), progress_.variant.size() - 1)) = '\0';
}

void Batch::add(const std::string& name) {
  const Stopwatch stopwatch;
  ++progress_.begun;
  turn_to(members_.size());
  Member& member = members_.emplace_back(backend_, Case::parse(name), seed_);
  turn_to(members_.size() - 1);
  member.case_run.upload();
  member.seconds = stopwatch.seconds();
}

void Batch::for_each_running(const std::function<void(CaseRun&)>& step) {
  for (std::size_t i = 0; i < members_.size(); ++i) {
    if (members_[i].case_run.is_over()) continue;
    const Stopwatch stopwatch;
    turn_to(i);
    step(members_[i].case_run);
    members_[i].seconds += stopwatch.seconds();
  }
}

std::deque<Batch::Member>& Batch::finish() {
  while (!std::ranges::all_of(members_, &CaseRun::is_over, &Member::case_run)) {
    for_each_running(&CaseRun::run);
    for_each_running(&CaseRun::prefetch);
    for_each_running([](CaseRun& case_run) { case_run.check(); });
    for_each_running(&CaseRun::upload);
  }
  return members_;
}

}  // namespace opcts::runner
