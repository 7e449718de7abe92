#pragma once

#include <deque>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "opcts/core/dims.hpp"
#include "opcts/runner/spool.hpp"

namespace opcts::runner {

/// The names of the cases still to run, grouped so that one worker compiles each program.
class CaseQueue {
 public:
  void add(std::string_view program_key, std::string_view name);
  void remove_if(const std::function<bool(std::string_view name)>& is_unwanted);

  Index size() const { return size_; }
  bool empty() const { return size_ == 0; }

  /// The next case of the worker's program, or else of a program that no worker has. Once all are taken, it
  /// shares another worker's, if that has more than `min_to_share` cases left.
  std::optional<std::string> take(int worker, Index min_to_share);
  /// For a worker that died: its program and `unanswered` go to the back, behind what has killed no worker.
  void give_back(int worker, const std::deque<std::string>& unanswered);

 private:
  struct Group {
    /// Names, each ended by a newline: the block being read, full blocks, and the block being filled.
    std::string front;
    std::list<Spool::Piece> middle;
    std::string back;
    std::size_t taken_bytes = 0;
    Index size = 0;
  };

  void push(Group& group, std::string_view name);
  std::string pop(Group& group) const;
  Group& add_group();
  Group*& held_by(int worker);

  Spool spool_;
  std::deque<Group> groups_;
  std::unordered_map<std::uint64_t, Group*> by_program_;
  std::deque<Group*> waiting_;
  /// By worker.
  std::vector<Group*> held_;
  Index size_ = 0;
};

}  // namespace opcts::runner
