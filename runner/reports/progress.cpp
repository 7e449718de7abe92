#include "opcts/runner/reports/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

namespace opcts::runner {
namespace {

constexpr double terminal_interval = 0.1;
// CI systems end a job that stays silent for long.
constexpr double log_interval = 60;

}  // namespace

Progress::Progress(Index planned, std::FILE* stream)
    : planned_(planned),
      stream_(stream),
      is_terminal_(isatty(fileno(stream)) != 0),
      next_seconds_(is_terminal_ ? 0 : log_interval) {}

void Progress::show(const Counts& counts, double seconds) {
  if (!done_at_start_) done_at_start_ = counts.total() - 1;
  if (seconds < next_seconds_) return;
  next_seconds_ = seconds + (is_terminal_ ? terminal_interval : log_interval);
  const double rate = static_cast<double>(counts.total() - *done_at_start_) / seconds;
  std::string line = fmt::format("{} cases", counts.total());
  if (planned_ > 0) {
    const auto left = static_cast<Index>(static_cast<double>(planned_ - counts.total()) / rate);
    line = fmt::format("{}/{} cases, {}:{:02} left", counts.total(), planned_, left / 60, left % 60);
  }
  line += fmt::format(", {:.0f}/s, {} unexpected", rate, counts.unexpected);
  std::fputs((is_terminal_ ? "\r" + line + "\033[K" : line + "\n").c_str(), stream_);
  is_drawn_ = is_terminal_;
}

void Progress::clear() {
  if (std::exchange(is_drawn_, false)) std::fputs("\r\033[K", stream_);
}

}  // namespace opcts::runner
