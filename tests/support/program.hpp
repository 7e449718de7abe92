#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// A suite that uses this needs `add_dependencies(NAME_tests opcts)`.
namespace opcts::testing {

struct Outcome {
  /// 128 + the signal, for a process that one ended.
  int exit_code = 0;
  std::string out;
  std::string err;
};

/// A temporary folder in which a test runs the real program. Relative paths are inside it.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  static std::string program();

  /// Set for what is run here. OPCTS_DEVICE starts as "any", unless the tests were given one.
  /// An empty value unsets a variable.
  std::map<std::string, std::string> environment;

  Outcome opcts(std::vector<std::string> arguments) const;
  /// Runs any program, found through PATH.
  Outcome execute(const std::vector<std::string>& command) const { return wait(start(command)); }
  /// The two halves of execute(), for a test that acts on a running program.
  pid_t start(const std::vector<std::string>& command) const;
  Outcome wait(pid_t process) const;

  std::filesystem::path path(const std::string& name = "") const { return root_ / "work" / name; }
  bool exists(const std::string& name) const { return std::filesystem::exists(path(name)); }
  /// Empty for a missing file.
  std::string read(const std::string& name) const;
  /// Makes the folders on the way.
  void write(const std::string& name, std::string_view contents) const;

 private:
  std::filesystem::path root_;
};

/// Fails the test, and shows what the program printed, unless it exited with `code`.
void check_exit(const Outcome& outcome, int code);
/// Fails the test unless the program exited with 2, and standard error holds `cause`.
void check_could_not_run(const Outcome& outcome, std::string_view cause);

/// The lines of a text, without the empty one after a last newline.
std::vector<std::string> lines_of(std::string_view text);

}  // namespace opcts::testing
