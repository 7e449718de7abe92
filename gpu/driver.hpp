#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "opcts/gpu/backend.hpp"
#include "opcts/gpu/kernel_library.hpp"

// What each API implements. Every call may throw DeviceError.
namespace opcts::gpu {

/// Both transfers start at byte 0, and may go on until Driver::finish returns.
class DeviceBuffer {
 public:
  virtual ~DeviceBuffer() = default;
  virtual void write(std::span<const std::byte> bytes) = 0;
  virtual void read(std::span<std::byte> bytes) = 0;
};

/// The buffers that a launch's arguments count, and the byte at which each one's element 0 lies.
struct Bindings {
  std::vector<DeviceBuffer*> buffers;
  std::vector<Index> origins;

  void add(DeviceBuffer& buffer, Index origin = 0) {
    buffers.push_back(&buffer);
    origins.push_back(origin);
  }
};

/// One device with an in-order queue.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual const Target& target() const = 0;
  virtual const KernelLibrary& library() const = 0;
  virtual Index programs_built() const = 0;

  virtual std::unique_ptr<DeviceBuffer> allocate(Index bytes, Memory memory) = 0;
  /// Builds the program, unless it is cached. Throws Unsupported for a launch past the device's limits.
  virtual void prepare(const Launch& launch) = 0;
  virtual void enqueue(const Launches& launches, const Bindings& bindings) = 0;
  virtual void finish() = 0;
  /// Runs the launches alone, waits, and gives their seconds on the device.
  virtual double time(const Launches& launches, const Bindings& bindings) = 0;
  /// Runs launches that the next time() follows. It need not wait for them.
  virtual void lead_in(const Launches& launches, const Bindings& bindings) { time(launches, bindings); }
};

/// The back end that every API shares: plans, reused buffers and limits on memory.
std::unique_ptr<GpuBackend> make_backend(DeviceInfo device, std::unique_ptr<Driver> driver);

namespace opencl {
std::vector<DeviceInfo> list_devices();
std::unique_ptr<Driver> open_driver(const DeviceInfo& device, KernelLibrary library);
}  // namespace opencl

namespace gles {
std::vector<DeviceInfo> list_devices();
std::unique_ptr<Driver> open_driver(const DeviceInfo& device, KernelLibrary library);
}  // namespace gles

}  // namespace opcts::gpu
