#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "layer/layer.hpp"

// Faults that end a process, or stop it.
namespace opcts::layer {
namespace {

void crash() {
  std::printf("last words of the driver");
  std::signal(SIGSEGV, SIG_DFL);
  std::raise(SIGSEGV);
}

// The file lets a test wait for the hang, and find the process.
void hang() {
  std::puts("waiting for a fence");
  std::ofstream("hanging.pid") << getpid() << '\n';
  for (;;) pause();
}

const Fault crashes("crash", [](const Settings& settings) { before_struck_launch(settings, crash); });

const Fault hangs("hang", [](const Settings& settings) { before_struck_launch(settings, hang); });

const Fault exits("exit",
                  [](const Settings& settings) { before_struck_launch(settings, [] { std::_Exit(0); }); });

const Fault crashes_on_full_queue("crash_on_full_queue", [](const Settings& settings) {
  static long queued = 0;
  Call<&cl_icd_dispatch::clFinish>::wrap([](auto next, cl_command_queue queue) {
    queued = 0;
    return next(queue);
  });
  wrap_launch([&settings](cl_kernel kernel, const auto& launch) {
    if (++queued > 1 && settings.strikes(kernel)) crash();
    return launch();
  });
});

const Fault compiler_crashes("crash_in_compiler", [](const Settings& settings) {
  Call<&cl_icd_dispatch::clBuildProgram>::wrap([&settings](auto next, cl_program program, auto... rest) {
    if (settings.strikes(program)) crash();
    return next(program, rest...);
  });
});

const Fault crashes_at_start("crash_at_start", [](const Settings& settings) {
  if (settings.strikes()) crash();
});

const Fault crashes_at_exit("crash_at_exit", [](const Settings& /*settings*/) { std::atexit(crash); });

}  // namespace
}  // namespace opcts::layer
