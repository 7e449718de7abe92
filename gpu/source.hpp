#pragma once

#include <string>

#include "opcts/gpu/kernel_library.hpp"
#include "opcts/gpu/launch.hpp"

namespace opcts::gpu {

/// What a driver's compiler gets.
struct ProgramSource {
  std::string text;
  std::string options;
};

/// A plain kernel's file, or a portable kernel's between the API's prelude and a generated entry point.
ProgramSource program_source(const Launch& launch, Api api, const KernelLibrary& library);

}  // namespace opcts::gpu
