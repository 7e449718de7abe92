#include "opcts/runner/execution/case_queue.hpp"

#include <utility>

#include "opcts/runner/digest.hpp"

namespace opcts::runner {

void CaseQueue::Group::push(std::string_view name) {
  constexpr std::size_t block_bytes = 4096;
  if (blocks.empty() || blocks.back().size() + name.size() >= block_bytes) {
    const bool is_first = blocks.empty();
    // Many programs have only a few cases.
    blocks.emplace_back().reserve(is_first ? 0 : block_bytes);
  }
  blocks.back().append(name).push_back('\n');
  ++size;
}

std::string CaseQueue::Group::pop() {
  const std::string& block = blocks.front();
  std::string name = block.substr(taken_bytes, block.find('\n', taken_bytes) - taken_bytes);
  taken_bytes += name.size() + 1;
  if (taken_bytes == block.size()) {
    blocks.pop_front();
    taken_bytes = 0;
  }
  --size;
  return name;
}

CaseQueue::Group& CaseQueue::add_group() { return *waiting_.emplace_back(&groups_.emplace_back()); }

CaseQueue::Group*& CaseQueue::held_by(int worker) {
  if (worker >= std::ssize(held_)) held_.resize(worker + 1);
  return held_[worker];
}

void CaseQueue::add(std::string_view program_key, std::string_view name) {
  Group*& group = by_program_[digest_of(program_key)];
  if (group == nullptr) group = &add_group();
  group->push(name);
  ++size_;
}

void CaseQueue::remove_if(const std::function<bool(std::string_view)>& is_unwanted) {
  size_ = 0;
  for (Group& group : groups_) {
    Group kept;
    while (group.size > 0) {
      if (const std::string name = group.pop(); !is_unwanted(name)) kept.push(name);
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
  return group->pop();
}

void CaseQueue::give_back(int worker, const std::deque<std::string>& unanswered) {
  if (Group* group = std::exchange(held_by(worker), nullptr)) waiting_.push_back(group);
  if (unanswered.empty()) return;
  Group& group = add_group();
  for (const std::string& name : unanswered) group.push(name);
  size_ += group.size;
}

}  // namespace opcts::runner
