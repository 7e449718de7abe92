#include "opcts/runner/execution/requests.hpp"

#include <poll.h>

#include <algorithm>
#include <cerrno>

#include "opcts/runner/execution/protocol.hpp"

namespace opcts::runner {

std::span<const std::string> Requests::next(std::size_t most) {
  while (names_.size() < most && receive(names_.empty())) {
  }
  return std::span(names_).first(std::min(most, names_.size()));
}

bool Requests::receive(bool waits) {
  pollfd watched{protocol::request_descriptor, POLLIN, 0};
  const int ready = poll(&watched, 1, waits ? -1 : 0);
  if (ready <= 0) return ready < 0 && errno == EINTR;
  const std::optional<std::vector<std::string>> lines = reader_.receive(protocol::request_descriptor);
  if (lines) names_.insert(names_.end(), lines->begin(), lines->end());
  return lines.has_value();
}

}  // namespace opcts::runner
