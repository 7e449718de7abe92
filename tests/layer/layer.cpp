#include "layer/layer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <filesystem>
#include <sstream>

namespace opcts::layer {
namespace {

struct State {
  cl_icd_dispatch driver{};
  cl_icd_dispatch offered{};
  std::map<std::string, void (*)(const Settings&)> faults;
  std::deque<Settings> installed;
  /// Source and options, and the 32-bit arguments by position.
  std::map<cl_program, std::string> programs;
  std::map<cl_kernel, std::map<cl_uint, cl_uint>> arguments;
};

// Never destroyed, since drivers are called from other static destructors.
State& state() {
  static auto* const shared = new State;
  return *shared;
}

void watch_programs_and_arguments() {
  Call<&cl_icd_dispatch::clBuildProgram>::wrap([](auto next, cl_program program, cl_uint count,
                                                  const cl_device_id* devices, const char* options,
                                                  auto... rest) {
    std::size_t size = 0;
    driver().clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &size);
    std::string source(size, '\0');
    driver().clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source.data(), nullptr);
    state().programs[program] = source + (options != nullptr ? options : "");
    return next(program, count, devices, options, rest...);
  });
  Call<&cl_icd_dispatch::clSetKernelArg>::wrap(
      [](auto next, cl_kernel kernel, cl_uint position, std::size_t size, const void* value) {
        if (position == 0) state().arguments[kernel].clear();
        if (size == sizeof(cl_uint) && value != nullptr)
          std::memcpy(&state().arguments[kernel][position], value, size);
        return next(kernel, position, size, value);
      });
}

void install_faults() {
  const char* variable = std::getenv("OPCTS_FAULTS");
  std::istringstream list(variable != nullptr ? variable : "");
  for (std::string text; std::getline(list, text, ',');) {
    const Settings& settings = state().installed.emplace_back(text);
    if (!state().faults.contains(settings.fault())) {
      std::fprintf(stderr, "the fault layer has no fault '%s'\n", settings.fault().c_str());
      std::_Exit(2);
    }
    state().faults.at(settings.fault())(settings);
  }
  // Last, and so outermost: it sees what the caller meant, before any fault.
  watch_programs_and_arguments();
}

}  // namespace

const cl_icd_dispatch& driver() { return state().driver; }

cl_icd_dispatch& offered() { return state().offered; }

long SharedCount::get() const {
  std::error_code missing;
  const std::uintmax_t size = std::filesystem::file_size(path_, missing);
  return missing ? 0 : static_cast<long>(size);
}

long SharedCount::increase() const {
  const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  if (write(file, "x", 1) != 1) std::abort();
  const long count = lseek(file, 0, SEEK_CUR);
  close(file);
  return count;
}

Settings::Settings(const std::string& text) {
  std::istringstream fields(text);
  std::getline(fields, fault_, ':');
  for (std::string key; std::getline(fields, key, '=');) std::getline(fields, values_[key], ':');
}

long Settings::number(const std::string& key, long fallback) const {
  return values_.contains(key) ? std::stol(values_.at(key)) : fallback;
}

bool Settings::strikes() const {
  if (!values_.contains("after") && !values_.contains("times") && !values_.contains("every")) return true;
  const long chance = SharedCount(fault_).increase() - number("after", 0);
  const long every = number("every", 1);
  return chance > 0 && chance % every == 0 && chance / every <= number("times", chance);
}

bool Settings::strikes(cl_program program) const {
  const bool is_meant = !values_.contains("source") ||
                        state().programs[program].find(values_.at("source")) != std::string::npos;
  return is_meant && strikes();
}

bool Settings::strikes(cl_kernel kernel) const {
  const long wanted = number("argument", -1);
  const auto is_wanted = [&](const auto& argument) { return argument.second == wanted; };
  if (wanted >= 0 && std::ranges::none_of(state().arguments[kernel], is_wanted)) return false;
  cl_program program = nullptr;
  driver().clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
  return strikes(program);
}

Fault::Fault(const char* name, void (*install)(const Settings&)) noexcept { state().faults[name] = install; }

void wrap_launch(const std::function<cl_int(cl_kernel, const std::function<cl_int()>&)>& around) {
  Call<&cl_icd_dispatch::clEnqueueNDRangeKernel>::wrap(
      [around](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
        return around(kernel, [&] { return next(queue, kernel, rest...); });
      });
}

void before_struck_launch(const Settings& settings, const std::function<void()>& act) {
  wrap_launch([&settings, act](cl_kernel kernel, const auto& launch) {
    if (settings.strikes(kernel)) act();
    return launch();
  });
}

}  // namespace opcts::layer

cl_int clGetLayerInfo(cl_layer_info param_name, std::size_t param_value_size, void* param_value,
                      std::size_t* param_value_size_ret) {
  constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION || (param_value != nullptr && param_value_size < sizeof version))
    return CL_INVALID_VALUE;
  if (param_value != nullptr) std::memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
  opcts::layer::State& state = opcts::layer::state();
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof(cl_icd_dispatch) / sizeof(void*));
  std::memcpy(&state.driver, target_dispatch, *num_entries_ret * sizeof(void*));
  state.offered = state.driver;
  opcts::layer::install_faults();
  *layer_dispatch_ret = &state.offered;
  return CL_SUCCESS;
}
