#pragma once

#include <deque>
#include <functional>
#include <future>

namespace opcts::runner {

/// Runs tasks on several threads, and hands their results over in order, on the caller's. So too what they
/// throw.
template <class Result>
class OrderedTasks {
 public:
  /// With one thread, it is the caller's.
  OrderedTasks(int threads, std::function<void(const Result&)> take)
      : threads_(threads), take_(std::move(take)) {}

  void add(std::function<Result()> task) {
    if (std::ssize(running_) == threads_) take_first();
    running_.push_back(
        std::async(threads_ > 1 ? std::launch::async : std::launch::deferred, std::move(task)));
  }

  void finish() {
    while (!running_.empty()) take_first();
  }

 private:
  void take_first() {
    take_(running_.front().get());
    running_.pop_front();
  }

  int threads_;
  std::function<void(const Result&)> take_;
  std::deque<std::future<Result>> running_;
};

}  // namespace opcts::runner
