#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <functional>
#include <map>
#include <string>

// Makes a driver misbehave:
//
//     OPENCL_LAYERS=build/tests/libopcts_fault_layer.so OPCTS_FAULTS=crash:argument=211:times=1,slow:ms=5
//
// Each fault is a name and settings. Those that say when it strikes are the same for all:
//
//     argument=N   only launches with a 32-bit argument of that value, such as an extent
//     source=TEXT  only programs whose source or options hold the text
//     after=N      not the first N times that it could
//     times=N      at most N times
//     every=N      only every Nth time
//
// The counts run over all processes, through files in the working folder.
// A new fault is one `const Fault` in a file of faults/, which wraps the calls that it spoils.
namespace opcts::layer {

/// The driver's own functions, and what the layer offers in their place.
const cl_icd_dispatch& driver();
cl_icd_dispatch& offered();

/// A count that all processes in the working folder share, and that outlives them.
class SharedCount {
 public:
  explicit SharedCount(const std::string& name) : path_("fault-" + name + ".count") {}
  long get() const;
  /// Returns the new count.
  long increase() const;

 private:
  std::string path_;
};

class Settings {
 public:
  explicit Settings(const std::string& text);

  const std::string& fault() const { return fault_; }
  long number(const std::string& key, long fallback) const;

  /// Whether the fault strikes now: at any call, at a call on this program, or at a launch of this kernel.
  bool strikes() const;
  bool strikes(cl_program program) const;
  bool strikes(cl_kernel kernel) const;

 private:
  std::string fault_;
  std::map<std::string, std::string> values_;
};

struct Fault {
  /// `install` is called once in each process that names the fault. The settings outlive it.
  Fault(const char* name, void (*install)(const Settings&)) noexcept;
};

template <auto Entry>
struct Call;

/// Call<&cl_icd_dispatch::clFinish>::wrap([](auto next, cl_command_queue queue) { return next(queue); });
template <class Result, class... Arguments, Result (*cl_icd_dispatch::*Entry)(Arguments...)>
struct Call<Entry> {
  template <class Wrapper>
  static void wrap(Wrapper wrapper) {
    // Never destroyed, since drivers are called from other static destructors.
    static auto* outermost = new std::function<Result(Arguments...)>(offered().*Entry);
    *outermost = [wrapper, next = *outermost](Arguments... arguments) -> Result {
      return wrapper(next, arguments...);
    };
    offered().*Entry = [](Arguments... arguments) { return (*outermost)(arguments...); };
  }
};

/// `around` gets the kernel and a function that does the launch, and returns the error code.
void wrap_launch(const std::function<cl_int(cl_kernel, const std::function<cl_int()>& launch)>& around);

/// Calls `act` before each launch at which the fault strikes.
void before_struck_launch(const Settings& settings, const std::function<void()>& act);

}  // namespace opcts::layer
