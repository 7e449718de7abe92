#pragma once

#include <array>
#include <optional>
#include <string>

#include "opcts/runner/execution/executor.hpp"

// The runner sends a worker case names, one a line, many at a time. The worker replies with one line as it
// starts, and after each batch with one for each of its cases, in order.
namespace opcts::runner::protocol {

constexpr int request_descriptor = 3;
constexpr int reply_descriptor = 4;
constexpr int progress_descriptor = 5;

/// In shared memory, which outlives a crash and costs no system call. Counts run from the worker's start.
struct Progress {
  Index begun = 0;
  /// The ordinal of the case that the worker is dealing with, and its variant if it is configured.
  Index current = 0;
  std::array<char, 112> variant{};
};

/// Has one of the first three.
struct Reply {
  std::optional<DeviceInfo> device;
  /// Why the worker cannot start.
  std::optional<std::string> refusal;
  std::optional<Attempt> attempt;
  /// How many later replies are of the same batch.
  Index rest_of_batch = 0;
  Index programs_built = 0;
  /// How much the worker had printed by then, so that output goes with the case that caused it.
  Index output_bytes = 0;
};

std::string to_line(const Reply& reply);

struct Garbled : std::exception {};

/// Throws Garbled.
Reply parse_reply(std::string_view line);

}  // namespace opcts::runner::protocol
