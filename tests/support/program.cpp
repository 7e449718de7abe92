#include "support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "opcts/core/text.hpp"
#include "support/checks.hpp"

namespace opcts::testing {
namespace {

namespace fs = std::filesystem;

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = const_cast<char*>(words[i].c_str());
  return pointers;
}

}  // namespace

Workspace::Workspace() {
  std::string pattern = fs::temp_directory_path() / "opcts-test-XXXXXX";
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  root_ = pattern;
  fs::create_directory(path());
  if (std::getenv("OPCTS_DEVICE") == nullptr) environment["OPCTS_DEVICE"] = "any";
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Workspace::program() { return OPCTS_PROGRAM; }

Outcome Workspace::opcts(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), program());
  return execute(arguments);
}

pid_t Workspace::start(const std::vector<std::string>& command) const {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!environment.contains(std::string(split(*entry, '=')[0]))) variables.emplace_back(*entry);
  }
  for (const auto& [name, value] : environment) {
    if (!value.empty()) variables.push_back(std::string(name).append("=").append(value));
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, path().c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "../out", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "../err", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t process = 0;
  const int error = posix_spawnp(&process, command[0].c_str(), &actions, nullptr, pointers_to(command).data(),
                                 pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  INFO("starting ", command[0]);
  REQUIRE(error == 0);
  // Several programs may run at once, so each keeps its own output.
  for (const char* stream : {"out", "err"})
    fs::rename(root_ / stream, root_ / (stream + std::to_string(process)));
  return process;
}

Outcome Workspace::wait(pid_t process) const {
  int status = 0;
  REQUIRE(waitpid(process, &status, 0) == process);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read("../out" + std::to_string(process)), read("../err" + std::to_string(process))};
}

std::string Workspace::read(const std::string& name) const {
  std::ostringstream contents;
  contents << std::ifstream(path(name), std::ios::binary).rdbuf();
  return contents.str();
}

void Workspace::write(const std::string& name, std::string_view contents) const {
  fs::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << contents;
}

void check_exit(const Outcome& outcome, int code) {
  INFO("standard output:\n", outcome.out, "\nstandard error:\n", outcome.err);
  CHECK(outcome.exit_code == code);
}

void check_could_not_run(const Outcome& outcome, std::string_view cause) {
  check_exit(outcome, 2);
  check_contains(outcome.err, cause);
}

std::vector<std::string> lines_of(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '\n');
  return {parts.begin(), parts.end() - (parts.back().empty() ? 1 : 0)};
}

}  // namespace opcts::testing
