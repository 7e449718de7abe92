#include "opcts/runner/execution/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace opcts::runner {
namespace {

// Workers take turns on one device, and more than this many only queue for it.
constexpr Index max_default_jobs = 8;

Index usable_memory() {
  const Index bytes = Index{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  Index limit = 0;
  std::ifstream("/sys/fs/cgroup/memory.max") >> limit;
  return limit > 0 ? std::min(bytes, limit) : bytes;
}

}  // namespace

int usable_cores() {
  cpu_set_t allowed;
  const Index cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : max_default_jobs;
  // A container's limit. The file says "max" where there is none.
  Index quota = 0;
  Index period = 0;
  std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period;
  return static_cast<int>(quota > 0 && period > 0 ? std::min(cores, ceil_div(quota, period)) : cores);
}

int default_jobs(datasets::Level level) {
  if (level == datasets::Level::large) return 1;
  const Index bytes_per_worker = Index{level == datasets::Level::quick ? 1 : 3} << 30;
  return static_cast<int>(std::clamp<Index>(
      std::min<Index>(usable_cores(), usable_memory() / bytes_per_worker), 1, max_default_jobs));
}

}  // namespace opcts::runner
