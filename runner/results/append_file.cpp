#include "opcts/runner/results/append_file.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstring>

#include "opcts/core/errors.hpp"

namespace opcts::runner {

AppendFile::AppendFile(std::filesystem::path path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (!file_.is_open()) refuse_write(errno);
  // Some network file systems have no locks, which is no reason to refuse them.
  if (flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    refuse("another opcts is writing {}", path_.string());
  }
}

void AppendFile::append(std::string_view text) {
  if (const std::size_t written = write_fully(file_.get(), text); written < text.size()) {
    const int cause = errno;
    if (written > 0) truncate(lseek(file_.get(), 0, SEEK_END) - written);
    refuse_write(cause);
  }
  // A driver can take the whole machine down.
  constexpr double seconds_at_risk = 5;
  if (since_sync_.seconds() > seconds_at_risk) sync();
}

void AppendFile::truncate(std::size_t size) {
  if (ftruncate(file_.get(), static_cast<off_t>(size)) != 0) refuse_write(errno);
}

void AppendFile::sync() {
  if (fdatasync(file_.get()) != 0 && errno != EINVAL) refuse_write(errno);
  since_sync_.restart();
}

void AppendFile::refuse_write(int cause) const {
  refuse("cannot write {}: {}", path_.string(), std::strerror(cause));
}

}  // namespace opcts::runner
