#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace opcts::runner {

/// One option (`--name`) or positional argument (`NAME`).
struct Argument {
  std::string name;
  /// What --help calls the value. Empty for a flag or a positional argument.
  std::string placeholder;
  std::string help;
  /// Called for each value; once, with an empty one, for a flag. It may refuse.
  std::function<void(const std::string&)> take;
  bool is_required = false;
  bool is_repeated = false;
  /// The variable that stands in for a missing option.
  std::string environment;

  Argument& required() {
    is_required = true;
    return *this;
  }
};

/// What a command takes. It keeps the slow-to-compile parser out of the commands' own files.
/// A variable keeps its value unless the argument is given.
class Arguments {
 public:
  Argument& option(std::string name, std::string placeholder, std::string help,
                   std::function<void(const std::string&)> take);
  Argument& option(std::string name, std::string placeholder, std::string help, std::string& value);
  /// May be given several times.
  Argument& option(std::string name, std::string placeholder, std::string help,
                   std::vector<std::string>& values);
  Argument& option(std::string name, std::string placeholder, std::string help, int& value, int min, int max);
  /// Refuses a number that is not above 0.
  Argument& option(std::string name, std::string placeholder, std::string help, double& value);
  Argument& flag(std::string name, std::string help, bool& value);
  Argument& positional(std::string name, std::string help, std::string& value);
  Argument& positional(std::string name, std::string help, std::vector<std::string>& values);

  const std::deque<Argument>& all() const { return all_; }

 private:
  std::deque<Argument> all_;
};

/// Refuses anything but decimal digits in the range, and names `what`.
std::uint64_t parse_whole_number(std::string_view what, std::string_view text, std::uint64_t min,
                                 std::uint64_t max);

}  // namespace opcts::runner
