#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "opcts/gpu/devices.hpp"

// Operators on a program's own OpenCL queue and buffers: validate, configure, run.
namespace opcts::gpu::opencl {

/// Why configure would refuse: the rule that the case or its operands break, or "insufficient padding".
/// Nothing if it would not. Needs no device.
std::optional<std::string> validate(const Case& test, const Operands& operands = {});

/// A configured operator. It keeps its queue alive.
class Operator {
 public:
  virtual ~Operator() = default;

  /// Says where each tensor's elements must lie in its buffer, and the outputs' valid region.
  virtual const Configuration& configuration() const = 0;

  /// Enqueues a part of the window, and does not wait. `buffers` are the inputs, then the outputs; the
  /// operator has scratch of its own. Refuses a buffer that is too small for its placement, one of another
  /// context, and an output that is also another operand. max_unpool's output may need a whole number of
  /// 32-bit words.
  virtual void run(std::span<const cl_mem> buffers, const Box& part) = 0;
  void run(std::span<const cl_mem> buffers) { run(buffers, configuration().window.whole()); }
};

/// Wraps an in-order queue, and caches the programs of the operators that it configures. It and they are for
/// one thread at a time.
class Queue {
 public:
  explicit Queue(cl_command_queue queue, const BackendOptions& options = {});

  /// An operand with no placement is dense, but for the memory padding that the variant asks for.
  /// Throws Refusal, Unsupported and DeviceError.
  std::unique_ptr<Operator> configure(const Case& test, const Operands& operands = {}) const;

 private:
  struct State;
  class Configured;
  std::shared_ptr<State> state_;
};

}  // namespace opcts::gpu::opencl
