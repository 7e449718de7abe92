#pragma once

#include <optional>
#include <string>

#include "opcts/runner/execution/executor.hpp"

// The runner sends a worker case names, one a line, many at a time. The worker replies with one line as it
// starts and one the moment that each case is judged, so the first name with no reply is the one under way.
namespace opcts::runner::protocol {

constexpr int request_descriptor = 3;
constexpr int reply_descriptor = 4;
/// Shared memory that names the variant of the case under way. It outlives a crash, and costs no system call.
constexpr int variant_descriptor = 5;
constexpr std::size_t variant_bytes = 128;

/// Has one of the first three.
struct Reply {
  std::optional<DeviceInfo> device;
  /// Why the worker cannot start.
  std::optional<std::string> refusal;
  std::optional<Attempt> attempt;
  Index programs_built = 0;
  /// How much the worker had printed by then, so that output goes with the case that caused it.
  Index output_bytes = 0;
};

std::string to_line(const Reply& reply);

struct Garbled : std::exception {};

/// Throws Garbled.
Reply parse_reply(std::string_view line);

}  // namespace opcts::runner::protocol
