#include "opcts/gpu/opencl/missing.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace opcts::gpu::opencl {
namespace {

namespace fs = std::filesystem;

constexpr const char* nvidia_library = "libnvidia-opencl.so.1";

/// Empty for a library that loads.
std::string load_error(const std::string& library) {
  return dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr ? "" : dlerror();
}

std::vector<fs::path> icd_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.path().extension() == ".icd") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::string library_named_in(const fs::path& icd_file) {
  std::ifstream file(icd_file);
  std::string line;
  std::getline(file, line);
  return line;
}

void add_registration_causes(const fs::path& folder, std::vector<std::string>& causes) {
  const std::vector<fs::path> files = icd_files(folder);
  if (files.empty())
    causes.push_back(fmt::format("No .icd file in {} names an OpenCL driver.", folder.string()));
  for (const fs::path& file : files) {
    const std::string library = library_named_in(file);
    const std::string error = library.empty() ? "the file is empty or unreadable" : load_error(library);
    if (error.empty()) continue;
    const bool needs_newer_runtime =
        error.find("GLIBCXX_") != std::string::npos || error.find("CXXABI_") != std::string::npos;
    causes.push_back(fmt::format("The driver of {} does not load: {}.{}", file.string(), error,
                                 needs_newer_runtime ? " Put a newer libstdc++.so.6 in LD_PRELOAD." : ""));
  }
  const bool is_nvidia_loaded = dlopen(nvidia_library, RTLD_LAZY | RTLD_NOLOAD) != nullptr;
  if (!is_nvidia_loaded && load_error(nvidia_library).empty()) {
    causes.push_back(fmt::format("NVIDIA's driver is installed but not registered: write {} into {}.",
                                 nvidia_library, (folder / "nvidia.icd").string()));
  }
}

}  // namespace

std::vector<std::string> missing_device_causes() {
  if (const std::string error = load_error("libOpenCL.so.1"); !error.empty()) {
    return {fmt::format("The OpenCL loader does not load: {}.", error)};
  }
  std::vector<std::string> causes;
  for (const std::string& platform : names_of_empty_platforms()) {
    causes.push_back(fmt::format(
        "The OpenCL platform {} offers no device.{}", platform,
        platform == "rusticl" ? " Name a Mesa driver in RUSTICL_ENABLE, such as llvmpipe or iris." : ""));
  }
  // The variable may also name one file or library, and what that means depends on the loader.
  const char* variable = std::getenv("OCL_ICD_VENDORS");
  const bool is_set = variable != nullptr && *variable != '\0';
  std::error_code unreadable;
  if (!is_set || fs::is_directory(variable, unreadable)) {
    add_registration_causes(is_set ? variable : "/etc/OpenCL/vendors", causes);
  } else {
    causes.push_back(fmt::format("OCL_ICD_VENDORS is {}, which is no folder of .icd files.", variable));
  }
  return causes;
}

}  // namespace opcts::gpu::opencl
