#include "opcts/core/errors.hpp"

namespace opcts {

void throw_refusal(fmt::string_view format, fmt::format_args arguments) {
  throw Refusal(fmt::vformat(format, arguments));
}

void throw_broken_rule(std::string_view rule, fmt::string_view format, fmt::format_args arguments) {
  refuse("{}: {}", rule, fmt::vformat(format, arguments));
}

}  // namespace opcts
