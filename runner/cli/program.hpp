#pragma once

namespace opcts::runner {

/// Runs the command that the arguments name, and returns the exit code.
int run_program(int argc, char** argv);

}  // namespace opcts::runner
