// judge_kernels API: for each folder named on the standard input, judges the cases in FOLDER/cases with the
// files of FOLDER/kernels, if there is one, up to the first that fails. It adds each case to FOLDER/begun
// before it runs, and answers with a line: caught, missed, skipped or "did not compile".
//
// This is `opcts run --fail-fast` without the start of the driver, which would be most of a mutant's cost.
// Each folder gets a fork of a process whose compiler is warm, so the driver must have no threads.

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "opcts/fixtures/fixture.hpp"
#include "opcts/gpu/devices.hpp"
#include "opcts/runner/cli/options.hpp"

namespace opcts {
namespace {

using fixtures::Status;

// Exit codes, of which 0 and 1 are left to a compiler that gives up.
enum class Ending : std::uint8_t { caught = 2, missed, skipped, uncompiled, unusable };

// A case that takes longer hangs. It is CPU time, so a busy machine catches nothing.
constexpr itimerval case_limit{.it_value = {.tv_sec = 8}};

Ending judge_folder(const DeviceInfo& device, const std::filesystem::path& folder) {
  const std::string kernels = exists(folder / "kernels") ? folder / "kernels" : "";
  // A destructor would only take time: the process ends here.
  static const auto backend = gpu::open_backend(device, {kernels});
  std::ifstream cases(folder / "cases");
  std::ofstream begun(folder / "begun");
  Ending ending = Ending::skipped;
  for (std::string name; std::getline(cases, name);) {
    begun << name << '\n' << std::flush;
    setitimer(ITIMER_PROF, &case_limit, nullptr);
    const fixtures::Verdict verdict = fixtures::judge(*backend, Case::parse(name), runner::default_seed);
    if (verdict.status == Status::pass) {
      ending = Ending::missed;
    } else if (verdict.status != Status::skip) {
      return verdict.reason.find("did not build") == std::string::npos ? Ending::caught : Ending::uncompiled;
    }
  }
  return ending;
}

std::string_view judge_in_fork(const DeviceInfo& device, const std::string& folder) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      _exit(static_cast<int>(judge_folder(device, folder)));
    } catch (const std::exception& error) {
      std::ofstream(folder + "/error") << error.what();
      _exit(static_cast<int>(Ending::unusable));
    }
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) refuse("cannot run a further process");
  constexpr std::array words{"did not compile", "did not compile", "caught",  "missed",
                             "skipped",         "did not compile", "unusable"};
  return WIFEXITED(status) ? words.at(WEXITSTATUS(status)) : "caught";
}

void serve(const std::string& api) {
  constexpr rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  const DeviceInfo device = gpu::choose_device(api);
  // It stays open, since PoCL keeps its library of built-in functions with the context.
  const auto warm = gpu::open_backend(device);
  const fixtures::Verdict verdict =
      fixtures::judge(*warm, Case::parse("exp:shape=3:dtype=f16:local=3"), runner::default_seed);
  if (verdict.status != Status::pass) refuse("the device does not work: {}", describe(verdict));
  for (std::string folder; std::getline(std::cin, folder);)
    std::cout << judge_in_fork(device, folder) << '\n' << std::flush;
}

}  // namespace
}  // namespace opcts

int main(int count, char** words) try {
  if (count != 2) opcts::refuse("usage: judge_kernels API");
  opcts::serve(words[1]);
  return 0;
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 2;
}
