#include "opcts/runner/cli/arguments.hpp"

#include <charconv>
#include <cmath>
#include <optional>

#include "opcts/core/errors.hpp"

namespace opcts::runner {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

std::uint64_t parse_whole_number(std::string_view what, std::string_view text, std::uint64_t min,
                                 std::uint64_t max) {
  const std::optional<std::uint64_t> number = parse<std::uint64_t>(text);
  if (!number || *number < min || *number > max) {
    refuse("{} takes a whole number from {} to {}, not '{}'", what, min, max, text.substr(0, 80));
  }
  return *number;
}

Argument& Arguments::option(std::string name, std::string placeholder, std::string help,
                            std::function<void(const std::string&)> take) {
  return all_.emplace_back(
      Argument{std::move(name), std::move(placeholder), std::move(help), std::move(take)});
}

Argument& Arguments::option(std::string name, std::string placeholder, std::string help, std::string& value) {
  // An empty value is most often an unset shell variable, and must not read as "not given".
  auto take = [&value, name](const std::string& text) {
    if (text.empty()) refuse("{} is empty", name);
    value = text;
  };
  return option(std::move(name), std::move(placeholder), std::move(help), std::move(take));
}

Argument& Arguments::option(std::string name, std::string placeholder, std::string help,
                            std::vector<std::string>& values) {
  Argument& added = option(std::move(name), std::move(placeholder), std::move(help),
                           [&values](const std::string& text) { values.push_back(text); });
  added.is_repeated = true;
  return added;
}

Argument& Arguments::option(std::string name, std::string placeholder, std::string help, int& value, int min,
                            int max) {
  auto take = [&value, name, min, max](const std::string& text) {
    value = static_cast<int>(parse_whole_number(name, text, min, max));
  };
  return option(std::move(name), std::move(placeholder), std::move(help), std::move(take));
}

Argument& Arguments::option(std::string name, std::string placeholder, std::string help, double& value) {
  auto take = [&value, name](const std::string& text) {
    value = parse<double>(text).value_or(0);
    if (!std::isfinite(value) || value <= 0) {
      refuse("{} takes a number above 0, not '{}'", name, text.substr(0, 80));
    }
  };
  return option(std::move(name), std::move(placeholder), std::move(help), std::move(take));
}

Argument& Arguments::flag(std::string name, std::string help, bool& value) {
  return option(std::move(name), "", std::move(help), [&value](const std::string&) { value = true; });
}

Argument& Arguments::positional(std::string name, std::string help, std::string& value) {
  return option(std::move(name), "", std::move(help), value);
}

Argument& Arguments::positional(std::string name, std::string help, std::vector<std::string>& values) {
  return option(std::move(name), "", std::move(help), values);
}

}  // namespace opcts::runner
