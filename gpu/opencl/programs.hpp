#pragma once

#include <map>
#include <mutex>

#include "opcts/gpu/opencl/cl.hpp"
#include "opcts/gpu/source.hpp"

namespace opcts::gpu::opencl {

/// A context and the programs built in it. Drivers on several threads may share one.
class Programs {
 public:
  struct Program {
    cl::Program handle;
    /// Kept, so that a broken program is compiled once and not for every case.
    std::string build_error;
    std::once_flag once;
  };

  Programs(cl::Context context, cl::Device device)
      : context_(std::move(context)), device_(std::move(device)) {}

  /// The one that the device's open back ends have, or a new one. A GPU runs one context at a time, and a
  /// switch costs more than a small case.
  static std::shared_ptr<Programs> shared_for(const cl::Device& device);

  const cl::Context& context() const { return context_; }

  /// Adds 1 to `built` if this call had to compile.
  const Program& get(const ProgramSource& source, Index& built);

 private:
  cl::Context context_;
  cl::Device device_;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Program> by_source_;
};

/// `queue` is in-order, and of the context of `programs`.
std::unique_ptr<Driver> make_driver(const cl::CommandQueue& queue, std::shared_ptr<Programs> programs,
                                    KernelLibrary library);

}  // namespace opcts::gpu::opencl
