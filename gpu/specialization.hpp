#pragma once

#include <string>

#include "opcts/gpu/launch.hpp"

namespace opcts::gpu {

/// Whether the device repays a program for each of a few settings that otherwise are run-time arguments.
/// Oclgrind calls itself a GPU as well as a CPU.
inline bool specializes(const Job& job) { return job.target->is_gpu && !job.target->has("cpu"); }

/// Adds the argument `int NAME_argument`, and defines NAME as that or, where the device specializes, as its
/// value.
inline Launch& add_setting(Launch& launch, const Job& job, const std::string& name, Index value) {
  return launch.word(value).define(name, specializes(job) ? std::to_string(value) : name + "_argument");
}

}  // namespace opcts::gpu
