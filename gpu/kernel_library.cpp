#include "opcts/gpu/kernel_library.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "opcts/core/errors.hpp"
#include "opcts/core/text.hpp"

namespace opcts::gpu {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t max_file_bytes = 16 << 20;

const KernelFile& embedded_file(std::string_view name, std::string_view what) {
  const std::span<const KernelFile> files = embedded_kernel_files();
  if (const auto found = std::ranges::find(files, name, &KernelFile::name); found != files.end())
    return *found;
  std::vector<std::string> names;
  for (const KernelFile& file : files) names.emplace_back(file.name);
  refuse_unknown(what, name, names);
}

// Compilers differ on a byte-order mark, and on a carriage return after a backslash.
std::string read_source(const fs::path& path) {
  std::ifstream file;
  if (fs::is_regular_file(path)) file.open(path, std::ios::binary);
  if (!file.is_open()) refuse("cannot read the kernel file {}", path.string());
  if (fs::file_size(path) > max_file_bytes) {
    refuse("the kernel file {} is past the limit of {} bytes", path.string(), max_file_bytes);
  }
  std::string text(std::istreambuf_iterator<char>(file), {});
  if (text.find('\0') != std::string::npos) refuse("the kernel file {} is not UTF-8 text", path.string());
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return text;
}

}  // namespace

KernelLibrary::KernelLibrary(const std::string& kernel_dir) {
  if (kernel_dir.empty()) return;
  std::error_code error;
  const fs::directory_iterator entries(kernel_dir, error);
  if (error) refuse("cannot read the kernel folder {}: {}", kernel_dir, error.message());
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.')) continue;
    try {
      embedded_file(name, "kernel file");
    } catch (const Refusal& unknown) {
      refuse("{} replaces nothing: {}", entry.path().string(), unknown.what());
    }
    replacements_[name] = read_source(entry.path());
  }
  if (replacements_.empty()) refuse("the kernel folder {} holds no file, so it replaces nothing", kernel_dir);
}

std::string_view KernelLibrary::text(std::string_view name) const {
  const auto replaced = replacements_.find(name);
  return replaced != replacements_.end() ? replaced->second : embedded_file(name, "kernel file").text;
}

void KernelLibrary::expand(std::string_view name, std::vector<std::string>& included,
                           std::string& source) const {
  if (std::ranges::find(included, name) != included.end()) return;
  included.emplace_back(name);
  for (const std::string_view line : split(text(name), '\n')) {
    if (trim(line).starts_with("#include \"")) {
      expand(split(line, '"')[1], included, source);
    } else {
      (source += line) += '\n';
    }
  }
}

std::string KernelLibrary::source(std::string_view name) const {
  std::vector<std::string> included;
  std::string whole;
  expand(name, included, whole);
  return whole;
}

}  // namespace opcts::gpu
