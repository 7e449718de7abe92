#include "opcts/runner/files.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <vector>

#include "opcts/core/errors.hpp"
#include "opcts/core/text.hpp"

namespace opcts::runner {
namespace {

namespace fs = std::filesystem;

std::ifstream open_to_read(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("cannot read {}: {}", path.string(), std::strerror(errno));
  if (fs::is_directory(path)) refuse("cannot read {}: it is a folder", path.string());
  return file;
}

}  // namespace

void make_output_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) refuse("cannot make the folder {}: {}", folder.string(), error.message());
  if (!fs::is_empty(folder)) refuse("{} is not empty: --out takes a new or an empty folder", folder.string());
}

void write_file(const fs::path& path, std::string_view contents) {
  write_file(path, [&](std::ostream& file) { file << contents; });
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  const fs::path partial = path.string() + ".partial";
  std::ofstream file(partial, std::ios::binary);
  write(file);
  file.close();
  if (file && std::rename(partial.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  std::remove(partial.c_str());
  refuse("cannot write {}: {}", path.string(), std::strerror(cause));
}

void for_each_block(const fs::path& path, const std::function<void(std::string_view)>& visit) {
  std::ifstream file = open_to_read(path);
  std::vector<char> block(1 << 16);
  while (file.read(block.data(), std::ssize(block)) || file.gcount() > 0)
    visit({block.data(), static_cast<std::size_t>(file.gcount())});
  if (file.bad()) refuse("cannot read {}: {}", path.string(), std::strerror(errno));
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  std::string contents;
  for_each_block(path, [&](std::string_view block) {
    contents += block;
    if (contents.size() > max_bytes) refuse("{} is past the limit of {} bytes", path.string(), max_bytes);
  });
  return contents;
}

void for_each_line(const fs::path& path, const std::function<void(std::string_view, bool)>& visit) {
  std::ifstream file = open_to_read(path);
  std::vector<char> line(max_line_bytes + 1);
  std::size_t number = 1;
  try {
    for (; file.getline(line.data(), std::ssize(line)); ++number) {
      const bool is_ended = !file.eof();
      visit({line.data(), static_cast<std::size_t>(file.gcount() - (is_ended ? 1 : 0))}, is_ended);
    }
    if (file.bad()) refuse("cannot read it: {}", std::strerror(errno));
    if (!file.eof()) refuse("the line is past the limit of {} bytes", max_line_bytes);
  } catch (const Refusal& refusal) {
    refuse("{}:{}: {}", path.string(), number, refusal.what());
  }
}

void for_each_edited_line(const fs::path& path,
                          const std::function<void(std::string_view, std::size_t)>& visit) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::size_t number = 0;
  for_each_line(path, [&](std::string_view line, bool) {
    ++number;
    // Files that were joined with cat have a mark on later lines too.
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    if (line.find('\0') != std::string_view::npos) refuse("this is UTF-16 or not text: save it as UTF-8");
    for (const std::string_view part : split(line, '\r')) {
      if (!trim(part).empty()) visit(trim(part), number);
    }
  });
}

}  // namespace opcts::runner
