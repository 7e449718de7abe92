#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "opcts/core/backend.hpp"
#include "opcts/gpu/launch.hpp"

namespace opcts::gpu {

/// A launch exactly as the driver gets it: enough to repeat it without this library.
struct BuiltLaunch {
  struct Value {
    enum class Kind : std::uint8_t { buffer, bits32, bits64, local_memory };
    Kind kind;
    /// The buffer's index, the scalar's bits, or the bytes of local memory.
    Bits value;
  };

  /// Complete, with nothing left to include.
  std::string source;
  /// For clBuildProgram; empty on GLES.
  std::string options;
  std::string entry;
  /// In work-items.
  Grid global;
  Grid local;
  Grid offset;
  /// On GLES the buffers take binding points from 0 in order, and the scalars are the int array at uniform
  /// location 0.
  std::vector<Value> arguments;
};

class GpuOperation : public Operation {
 public:
  /// The part of a buffer that goes to the device: all of it, but no guard bands for inputs in host memory.
  virtual HostBuffer sent_part(std::size_t index, const HostBuffer& buffer) const = 0;
  /// What run(part) launches on these buffers, of which only the origins matter.
  virtual std::vector<BuiltLaunch> launches(const Box& part, std::span<const HostBuffer> buffers) const = 0;
  /// Constants that the launches read. They are the buffers after the scratch, each with origin 0.
  virtual const std::vector<Tensor>& tables() const = 0;

  /// After an upload: runs the whole window, waits, and gives the seconds that it took on the device.
  virtual double timed_run() = 0;
};

/// A kernel that is no operator, such as one that measures a ceiling. It may live beside an operation.
class Probe {
 public:
  virtual ~Probe() = default;
  virtual double timed_run() = 0;
  /// Runs ahead of the next timed run, which the host may queue meanwhile.
  virtual void lead_in() = 0;
};

class GpuBackend : public Backend {
 public:
  virtual std::unique_ptr<GpuOperation> configure_gpu(const Case& test, const Operands& operands) = 0;
  std::unique_ptr<Operation> configure(const Case& test, const Operands& operands) final {
    return configure_gpu(test, operands);
  }

  /// `launch` names a file of the kernel library: plain OpenCL C, or on GLES plain GLSL ES from after the
  /// #version line, with LOCAL_X, LOCAL_Y and LOCAL_Z defined and arguments as BuiltLaunch says.
  /// It gets zeroed buffers of its own, of these sizes.
  virtual std::unique_ptr<Probe> probe(const Launch& launch, std::span<const Index> buffer_bytes) = 0;

  virtual const Target& target() const = 0;
  virtual Index programs_built() const = 0;
};

}  // namespace opcts::gpu
