#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "opcts/core/registry.hpp"
#include "opcts/runner/cli/arguments.hpp"

namespace opcts::runner {

enum class ExitCode : std::uint8_t { as_expected = 0, failed = 1, could_not_run = 2 };

/// One file in commands/, which defines `add_FILE(Registry<CommandPointer>&)`.
class Command {
 public:
  virtual ~Command() = default;

  /// One line for --help. Empty for a command that only the program itself calls.
  virtual std::string summary() const = 0;
  /// Binds the options to members. It is called for every command, so it does nothing else.
  virtual void declare(Arguments& arguments) = 0;
  /// An exception's message goes to standard error, and the exit code is then `could_not_run`.
  virtual ExitCode run() = 0;
};

using CommandPointer = std::unique_ptr<Command>;

Registry<CommandPointer>& commands();

}  // namespace opcts::runner
