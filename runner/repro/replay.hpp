#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "opcts/gpu/backend.hpp"

namespace opcts::runner {

/// What the fixture does with one case, as files and a list of steps that belong to no API.
struct Replay {
  struct Program {
    std::string source;
    std::string options;
  };
  struct Launch {
    std::size_t program;
    gpu::BuiltLaunch built;
  };
  struct Buffer {
    std::string name;
    DType dtype;
    std::size_t bytes;
    /// The byte at which the first element lies.
    Index first_byte;
    /// For people.
    std::string layout;
    bool is_input;
  };
  struct Step {
    enum class Kind : std::uint8_t { upload, launch, check };

    Kind kind;
    /// Of a buffer, or the first of `count` launches.
    std::size_t index;
    std::size_t count = 1;
    /// What to upload, or the lowest pattern that each element may come back with.
    std::string file;
    /// The highest; pairs of an element and a further pattern; and what the check of the RMS error needs.
    std::string high;
    std::string others;
    std::string rms;
    double rms_limit = 0;
  };

  std::string case_name;
  std::uint64_t seed = 0;
  DeviceInfo device;
  std::string variant;
  /// The case's `memory` key.
  std::string memory;
  std::vector<Program> programs;
  std::vector<Launch> launches;
  std::vector<Buffer> buffers;
  std::vector<Step> steps;
};

/// Makes `folder`, and writes the data files into it. Nothing is compiled or run, so this works for a case
/// that crashes the driver or its compiler. `max_group` lowers the device's limit on work-items in a group.
Replay record_replay(const gpu::GpuBackend& backend, const std::string& kernel_dir, Index max_group,
                     const Case& test, std::uint64_t seed, const std::filesystem::path& folder);

}  // namespace opcts::runner
