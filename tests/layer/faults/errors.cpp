#include <unistd.h>

#include "layer/layer.hpp"

// Faults that show as error codes.
namespace opcts::layer {
namespace {

/// From the time that `is_lost`, every launch fails.
void fail_launches(const std::function<bool(cl_kernel)>& is_lost) {
  wrap_launch([is_lost](cl_kernel kernel, const auto& launch) {
    return is_lost(kernel) ? CL_OUT_OF_RESOURCES : launch();
  });
}

const Fault errs("error", [](const Settings& settings) {
  fail_launches([&settings](cl_kernel kernel) { return settings.strikes(kernel); });
});

const Fault loses_context("lose_context", [](const Settings& settings) {
  static bool is_lost = false;
  fail_launches([&settings](cl_kernel kernel) { return is_lost = is_lost || settings.strikes(kernel); });
});

// The device stalls, and is then reset: every process that has it open loses its context.
const Fault resets_device("reset_device", [](const Settings& settings) {
  const SharedCount stalls("stalls");
  const SharedCount resets("resets");
  fail_launches([&settings, stalls, resets, at_start = resets.get()](cl_kernel kernel) {
    if (resets.get() == at_start && settings.strikes(kernel)) {
      stalls.increase();
      usleep(1000 * settings.number("ms", 300));
      resets.increase();
    }
    while (stalls.get() > resets.get()) usleep(1000);
    return resets.get() != at_start;
  });
});

// It stays dead until its file, fault-dead.count, is removed.
const Fault kills_device("kill_device", [](const Settings& settings) {
  const SharedCount dead("dead");
  fail_launches([&settings, dead](cl_kernel kernel) {
    if (settings.strikes(kernel)) dead.increase();
    return dead.get() > 0;
  });
});

}  // namespace
}  // namespace opcts::layer
