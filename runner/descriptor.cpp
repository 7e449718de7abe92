#include "opcts/runner/descriptor.hpp"

#include <cerrno>

namespace opcts::runner {

std::size_t write_fully(int descriptor, std::string_view bytes) {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t written = write(descriptor, bytes.data() + done, bytes.size() - done);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) break;
    done += written;
  }
  return done;
}

}  // namespace opcts::runner
