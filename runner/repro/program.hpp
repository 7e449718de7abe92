#pragma once

#include "opcts/runner/repro/replay.hpp"

namespace opcts::runner {

/// The part of a reproducer that speaks one API. It comes after the tables and the helpers `stop` and `load`,
/// and defines:
///
///     static void open_device(const char *part_of_name);   and builds every program
///     static void upload(int buffer, const void *data);
///     static void launch(const struct launch *);
///     static void download(int buffer, void *data);        and waits
struct ApiProgram {
  /// Of the kernel files.
  std::string extension;
  /// For the C compiler.
  std::string libraries;
  std::string includes;
  std::string functions;
};

/// A new API adds a file like opencl_program.cpp, and a line to api_programs().
using MakeApiProgram = ApiProgram (*)(const Replay&);
ApiProgram opencl_program(const Replay& replay);
ApiProgram gles_program(const Replay& replay);

/// Refuses an API that has none.
MakeApiProgram api_program_for(const std::string& api);

/// Writes the kernels, repro.c and README.txt. Returns the command that builds and runs it.
std::string write_program(const Replay& replay, const std::filesystem::path& folder);

}  // namespace opcts::runner
