#pragma once

#include "opcts/gpu/opencl/imports.hpp"

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
// Another name keeps these inline functions apart from those of a program that configures CLHPP differently.
#define cl opcts_cl
#include <CL/opencl.hpp>
#undef cl

#include "opcts/gpu/driver.hpp"

// What the files of the OpenCL back end share. Nothing outside this folder includes it.
namespace opcts::gpu::opencl {

namespace cl = ::opcts_cl;

[[noreturn]] void throw_device_error(const cl::Error& error);

/// Runs `action`, and turns an error code into a DeviceError that names the call and the code.
template <class Action>
decltype(auto) checked(const Action& action) {
  try {
    return action();
  } catch (const cl::Error& error) {
    throw_device_error(error);
  }
}

Target target_of(const cl::Device& device);

class Buffer : public DeviceBuffer {
 public:
  /// What a kernel is given.
  virtual cl_mem handle() const = 0;
};

class Transfers;

std::unique_ptr<Buffer> make_buffer(Transfers& transfers, Index bytes, Memory memory);
/// The caller's own memory, which it keeps alive, fills and reads.
std::unique_ptr<Buffer> borrow_buffer(cl_mem memory);

}  // namespace opcts::gpu::opencl
