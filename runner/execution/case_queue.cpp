#include "opcts/runner/execution/case_queue.hpp"

#include <utility>

#include "opcts/runner/digest.hpp"

namespace opcts::runner {

void CaseQueue::push(Group& group, std::string_view name) {
  // Small, since each of some thousand programs has one in memory.
  constexpr std::size_t block_bytes = 2048;
  group.back.append(name).push_back('\n');
  if (group.back.size() >= block_bytes) group.middle.push_back(spool_.add(std::exchange(group.back, {})));
  ++group.size;
}

std::string CaseQueue::pop(Group& group) const {
  if (group.taken_bytes == group.front.size()) {
    group.taken_bytes = 0;
    group.front = group.middle.empty() ? std::exchange(group.back, {}) : spool_.read(group.middle.front());
    if (!group.middle.empty()) group.middle.pop_front();
  }
  const std::size_t begin = std::exchange(group.taken_bytes, group.front.find('\n', group.taken_bytes) + 1);
  --group.size;
  return group.front.substr(begin, group.taken_bytes - begin - 1);
}

CaseQueue::Group& CaseQueue::add_group() { return *waiting_.emplace_back(&groups_.emplace_back()); }

CaseQueue::Group*& CaseQueue::held_by(int worker) {
  if (worker >= std::ssize(held_)) held_.resize(worker + 1);
  return held_[worker];
}

void CaseQueue::add(std::string_view program_key, std::string_view name) {
  Group*& group = by_program_[digest_of(program_key)];
  if (group == nullptr) group = &add_group();
  push(*group, name);
  ++size_;
}

void CaseQueue::remove_if(const std::function<bool(std::string_view)>& is_unwanted) {
  size_ = 0;
  for (Group& group : groups_) {
    Group kept;
    while (group.size > 0) {
      if (const std::string name = pop(group); !is_unwanted(name)) push(kept, name);
    }
    group = std::move(kept);
    size_ += group.size;
  }
}

std::optional<std::string> CaseQueue::take(int worker, Index min_to_share) {
  const auto size_of = [](const Group* group) { return group != nullptr ? group->size : 0; };
  Group*& group = held_by(worker);
  for (; size_of(group) == 0 && !waiting_.empty(); waiting_.pop_front()) group = waiting_.front();
  if (size_of(group) == 0) {
    for (Group* other : held_) {
      if (size_of(other) > std::max(min_to_share, size_of(group))) group = other;
    }
  }
  if (size_of(group) == 0) return std::nullopt;
  --size_;
  return pop(*group);
}

void CaseQueue::give_back(int worker, const std::deque<std::string>& unanswered) {
  if (Group* group = std::exchange(held_by(worker), nullptr)) waiting_.push_back(group);
  if (unanswered.empty()) return;
  Group& group = add_group();
  for (const std::string& name : unanswered) push(group, name);
  size_ += group.size;
}

}  // namespace opcts::runner
