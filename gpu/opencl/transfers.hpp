#pragma once

#include "opcts/gpu/opencl/cl.hpp"
#include "opcts/gpu/relay.hpp"

namespace opcts::gpu::opencl {

/// Moves bytes between the host and a queue's buffers with few waits, since on a shared GPU each costs a
/// turn. Every call throws cl::Error.
class Transfers {
 public:
  explicit Transfers(cl::CommandQueue queue);
  Transfers(const Transfers&) = delete;
  Transfers& operator=(const Transfers&) = delete;
  ~Transfers();

  const cl::CommandQueue& queue() const { return queue_; }

  /// By commands. On a device with memory of its own, small ones go through a pinned block.
  void write(const cl::Buffer& buffer, std::size_t start, std::span<const std::byte> bytes);
  void read(const cl::Buffer& buffer, std::size_t start, std::span<std::byte> bytes);

  void write_mapped(const cl::Buffer& buffer, std::span<const std::byte> bytes);
  void read_mapped(const cl::Buffer& buffer, std::span<std::byte> bytes);

  /// Must come between a mapped write and a launch.
  void end_mapped_writes() { complete(mapped_writes_); }
  /// Waits for the whole queue, and ends every transfer.
  void finish();

 private:
  struct Mapping {
    cl::Buffer buffer;
    void* mapped;
    void* to;
    const void* from;
    std::size_t bytes;
  };

  std::byte* pinned_block();
  /// Waits, copies, unmaps, and empties `mappings` even if that fails.
  void complete(std::vector<Mapping>& mappings);

  cl::CommandQueue queue_;
  bool is_relayed_;
  Relay relay_;
  cl::Buffer pinned_;
  std::byte* block_ = nullptr;
  std::vector<Mapping> mapped_writes_;
  std::vector<Mapping> mapped_reads_;
};

}  // namespace opcts::gpu::opencl
