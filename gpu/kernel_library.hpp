#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace opcts::gpu {

struct KernelFile {
  /// With no folder, such as "im2col.kernel".
  std::string_view name;
  std::string_view text;
};

/// The files of kernels/, as they were when the library was built.
std::span<const KernelFile> embedded_kernel_files();

/// Kernel source by file name.
class KernelLibrary {
 public:
  /// The files in `kernel_dir`, if one is given, replace the embedded ones of the same name. Refuses a file
  /// that replaces nothing, and a folder with no file. Hidden files are ignored.
  explicit KernelLibrary(const std::string& kernel_dir = "");

  /// A file with its `#include "NAME"` lines expanded, each name once.
  std::string source(std::string_view name) const;

  /// The user's files: name and text.
  const std::map<std::string, std::string, std::less<>>& replacements() const { return replacements_; }

 private:
  std::string_view text(std::string_view name) const;
  void expand(std::string_view name, std::vector<std::string>& included, std::string& source) const;

  std::map<std::string, std::string, std::less<>> replacements_;
};

}  // namespace opcts::gpu
