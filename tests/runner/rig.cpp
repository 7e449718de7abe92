#include "runner/rig.hpp"

#include <unistd.h>

#include <algorithm>

#include "opcts/gpu/kernel_library.hpp"
#include "opcts/runner/results/result_folder.hpp"
#include "opcts/runner/stopwatch.hpp"

namespace opcts::testing {

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string shuffle_case(Index width) {
  return fmt::format("channel_shuffle:shape=1x6x2x{}:dtype=f32:layout=nchw:groups=2:variant=portable", width);
}

Rig::Rig(const std::string& faults, Index healthy) : cases(healthy + 1) {
  environment["OPCTS_DEVICE"] = "opencl";
  set_faults(faults);
  // Named cases run in alphabetical order. Even widths make no stride or count equal to a prime.
  std::string list = struck + "\n";
  for (Index i = 0; i < healthy; ++i) list += shuffle_case(2 * (i / 2) + (i % 2 == 0 ? 1000 : 300)) + "\n";
  write("cases.txt", list);
}

void Rig::set_faults(const std::string& faults) {
  environment["OPENCL_LAYERS"] = faults.empty() ? "" : OPCTS_FAULT_LAYER;
  environment["OPCTS_FAULTS"] = faults;
}

void Rig::edit_kernel(const std::string& file, const std::string& from, const std::string& to) const {
  const auto files = gpu::embedded_kernel_files();
  const auto found = std::ranges::find(files, file, &gpu::KernelFile::name);
  REQUIRE(found != files.end());
  std::string text(found->text);
  REQUIRE(text.find(from) != std::string::npos);
  write("kernels/" + file, text.replace(text.find(from), from.size(), to));
}

Words Rig::run_command(const std::string& out, const Words& more) const {
  Words command = Words{program(), "run", "--cases-from", "cases.txt", "--out", out} + more;
  if (std::ranges::count(more, "--jobs") == 0) command = command + Words{"--jobs", "1"};
  if (std::ranges::count(more, "--shrink") == 0) command = command + Words{"--shrink", "0"};
  return command;
}

std::map<std::string, Result> Rig::results(const std::string& out) const {
  std::map<std::string, Result> all;
  runner::for_each_result(path(out),
                          [&](const Result& result) { CHECK(all.emplace(result.name, result).second); });
  return all;
}

Result Rig::only_struck_failed(const std::string& out) const {
  const std::map<std::string, Result> all = results(out);
  CHECK(all.size() == cases);
  for (const auto& entry : all) {
    INFO(entry.first, ": ", entry.second.reason);
    CHECK((entry.second.status == Status::pass) == (entry.first != struck));
  }
  return all.at(struck);
}

pid_t Rig::wait_for_hang() const {
  wait_until([&] { return read("hanging.pid").ends_with('\n'); });
  return std::stoi(read("hanging.pid"));
}

void wait_until(const std::function<bool()>& holds) {
  for (const runner::Stopwatch stopwatch; !holds() && stopwatch.seconds() < 60;) usleep(5000);
  REQUIRE(holds());
}

}  // namespace opcts::testing
