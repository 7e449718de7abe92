#include "opcts/runner/spool.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "opcts/core/errors.hpp"

namespace opcts::runner {
namespace {

void require_file_works(bool works) {
  if (works) return;
  const int cause = errno;
  refuse("cannot use a temporary file in {} (TMPDIR): {}", std::filesystem::temp_directory_path().string(),
         std::strerror(cause));
}

Descriptor make_nameless_file() {
  std::string path = std::filesystem::temp_directory_path() / "opcts-XXXXXX";
  Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  require_file_works(file.is_open() && unlink(path.c_str()) == 0);
  return file;
}

}  // namespace

Spool::Piece Spool::add(std::string_view text) {
  const Piece piece{size_, text.size()};
  size_ += text.size();
  if (size_ <= memory_bytes_) {
    head_ += text;
    return piece;
  }
  if (!file_.is_open()) file_ = make_nameless_file();
  require_file_works(write_fully(file_.get(), text) == text.size());
  return piece;
}

std::string Spool::read(const Piece& piece) const {
  if (piece.offset + piece.size <= head_.size()) return head_.substr(piece.offset, piece.size);
  std::string text(piece.size, '\0');
  const auto offset = static_cast<off_t>(piece.offset - head_.size());
  require_file_works(pread(file_.get(), text.data(), text.size(), offset) == std::ssize(text));
  return text;
}

}  // namespace opcts::runner
