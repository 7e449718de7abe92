#include "opcts/gpu/opencl/transfers.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace opcts::gpu::opencl {

Transfers::Transfers(cl::CommandQueue queue)
    : queue_(std::move(queue)),
      is_relayed_(queue_.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_FALSE) {}

Transfers::~Transfers() {
  try {
    if (block_ != nullptr) queue_.enqueueUnmapMemObject(pinned_, block_);
  } catch (...) {
    // The context is lost, and the block goes with it.
  }
}

std::byte* Transfers::pinned_block() {
  if (block_ != nullptr) return block_;
  pinned_ = cl::Buffer(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, Relay::capacity);
  return block_ = static_cast<std::byte*>(
             queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, Relay::capacity));
}

void Transfers::write(const cl::Buffer& buffer, std::size_t start, std::span<const std::byte> bytes) {
  const void* source = bytes.data();
  if (const std::optional<Index> place = is_relayed_ ? relay_.reserve(std::ssize(bytes)) : std::nullopt)
    source = std::memcpy(pinned_block() + *place, bytes.data(), bytes.size());
  queue_.enqueueWriteBuffer(buffer, CL_FALSE, start, bytes.size(), source);
}

void Transfers::read(const cl::Buffer& buffer, std::size_t start, std::span<std::byte> bytes) {
  std::byte* const block = is_relayed_ ? pinned_block() : nullptr;
  const std::optional<Index> place = is_relayed_ ? relay_.reserve_for(bytes) : std::nullopt;
  queue_.enqueueReadBuffer(buffer, CL_FALSE, start, bytes.size(), place ? block + *place : bytes.data());
}

void Transfers::write_mapped(const cl::Buffer& buffer, std::span<const std::byte> bytes) {
  void* mapped = queue_.enqueueMapBuffer(buffer, CL_FALSE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes.size());
  mapped_writes_.push_back({buffer, mapped, mapped, bytes.data(), bytes.size()});
}

void Transfers::read_mapped(const cl::Buffer& buffer, std::span<std::byte> bytes) {
  end_mapped_writes();
  void* mapped = queue_.enqueueMapBuffer(buffer, CL_FALSE, CL_MAP_READ, 0, bytes.size());
  mapped_reads_.push_back({buffer, mapped, bytes.data(), mapped, bytes.size()});
}

void Transfers::complete(std::vector<Mapping>& mappings) {
  if (mappings.empty()) return;
  const std::vector<Mapping> taken = std::exchange(mappings, {});
  // The buffers are used again after an error, so they must not stay mapped.
  cl_int error = clFinish(queue_());
  for (const Mapping& mapping : taken) {
    if (error == CL_SUCCESS) std::memcpy(mapping.to, mapping.from, mapping.bytes);
    const cl_int unmapping =
        clEnqueueUnmapMemObject(queue_(), mapping.buffer(), mapping.mapped, 0, nullptr, nullptr);
    if (error == CL_SUCCESS) error = unmapping;
  }
  if (error != CL_SUCCESS) throw cl::Error(error, "a mapped transfer");
}

void Transfers::finish() {
  // Taken first, since an error frees their destinations.
  const Relay relayed = std::exchange(relay_, {});
  std::vector<Mapping> mappings = std::exchange(mapped_reads_, {});
  std::ranges::move(std::exchange(mapped_writes_, {}), std::back_inserter(mappings));
  if (mappings.empty()) queue_.finish();
  complete(mappings);
  relayed.deliver(block_);
}

}  // namespace opcts::gpu::opencl
