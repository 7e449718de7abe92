#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace opcts {

/// Bad input: an illegal case, argument or file. The message names the cause.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A legal case needs something that the device lacks. The message names it, and the case is a skip.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The driver answered with an error. Its context may be unusable from here on.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void throw_refusal(fmt::string_view format, fmt::format_args arguments);
[[noreturn]] void throw_broken_rule(std::string_view rule, fmt::string_view format,
                                    fmt::format_args arguments);

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<const Args&...> message, const Args&... arguments) {
  throw_refusal(message, fmt::make_format_args(arguments...));
}

/// Refuses with "RULE: DETAIL" unless `holds`.
template <class... Args>
void require(bool holds, std::string_view rule, fmt::format_string<const Args&...> detail,
             const Args&... arguments) {
  if (!holds) throw_broken_rule(rule, detail, fmt::make_format_args(arguments...));
}

}  // namespace opcts
