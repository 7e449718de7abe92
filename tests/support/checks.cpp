#include "support/checks.hpp"

#include "opcts/core/errors.hpp"

namespace opcts::testing {

void check_contains(std::string_view text, std::string_view part) {
  INFO("looking for '", part, "' in: ", text);
  CHECK(text.find(part) != std::string_view::npos);
}

void check_refused(const std::function<void()>& action, std::string_view cause) {
  std::string message = "(nothing was refused)";
  try {
    action();
  } catch (const Refusal& refusal) {
    message = refusal.what();
  }
  check_contains(message, cause);
}

}  // namespace opcts::testing
