#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "opcts/gpu/opencl/transfers.hpp"

namespace opcts::gpu::opencl {
namespace {

/// Written and read by commands. Kernels get the buffer itself, or a sub-buffer that starts at `start`.
class CopiedBuffer final : public Buffer {
 public:
  CopiedBuffer(Transfers& transfers, cl::Buffer whole, cl::Buffer seen, std::size_t start)
      : transfers_(transfers), whole_(std::move(whole)), seen_(std::move(seen)), start_(start) {}

  cl_mem handle() const override { return seen_(); }

  void write(std::span<const std::byte> bytes) override {
    checked([&] { transfers_.write(whole_, start_, bytes); });
  }

  void read(std::span<std::byte> bytes) override {
    checked([&] { transfers_.read(whole_, start_, bytes); });
  }

 private:
  Transfers& transfers_;
  cl::Buffer whole_;
  cl::Buffer seen_;
  std::size_t start_;
};

class MappedBuffer : public Buffer {
 public:
  MappedBuffer(Transfers& transfers, cl::Buffer buffer) : transfers_(transfers), buffer_(std::move(buffer)) {}

  cl_mem handle() const override { return buffer_(); }

  void write(std::span<const std::byte> bytes) override {
    checked([&] { transfers_.write_mapped(buffer_, bytes); });
  }

  void read(std::span<std::byte> bytes) override {
    checked([&] { transfers_.read_mapped(buffer_, bytes); });
  }

 protected:
  Transfers& transfers_;
  cl::Buffer buffer_;
};

/// Whole pages between fences that fault. So a device that shares the host's address space cannot read
/// outside them unnoticed, even if it drops what it read.
class FencedPages {
 public:
  explicit FencedPages(Index bytes)
      : bytes_(round_up(bytes, sysconf(_SC_PAGESIZE))),
        start_(mmap(nullptr, bytes_ + 2 * fence, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (start_ == MAP_FAILED) throw std::bad_alloc();
    if (mprotect(begin(), bytes_, PROT_READ | PROT_WRITE) == 0) return;
    munmap(start_, bytes_ + 2 * fence);
    throw std::bad_alloc();
  }
  FencedPages(const FencedPages&) = delete;
  FencedPages& operator=(const FencedPages&) = delete;
  ~FencedPages() { munmap(start_, bytes_ + 2 * fence); }

  std::byte* begin() const { return static_cast<std::byte*>(start_) + fence; }
  std::byte* end() const { return begin() + bytes_; }

 private:
  static constexpr std::size_t fence = 1 << 20;
  std::size_t bytes_;
  void* start_;
};

/// Each write makes a new buffer over host memory that already holds the data. Some drivers use that in place
/// only if it starts a page.
class HostBackedBuffer final : public MappedBuffer {
 public:
  HostBackedBuffer(Transfers& transfers, bool ends_at_fence)
      : MappedBuffer(transfers, {}), ends_at_fence_(ends_at_fence) {}

  void write(std::span<const std::byte> bytes) override {
    // OpenCL asks for a pointer that suits the widest type that a kernel reads through it.
    constexpr Index alignment = sizeof(cl_uint4);
    auto storage = std::make_unique<FencedPages>(std::ssize(bytes));
    std::byte* data =
        ends_at_fence_ ? storage->end() - round_up(std::ssize(bytes), alignment) : storage->begin();
    std::memcpy(data, bytes.data(), bytes.size());
    checked([&] {
      buffer_ = cl::Buffer(transfers_.queue().getInfo<CL_QUEUE_CONTEXT>(),
                           CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes.size(), data);
      // Only the driver knows when it has done with the memory.
      buffer_.setDestructorCallback([](cl_mem, void* pages) { delete static_cast<FencedPages*>(pages); },
                                    storage.release());
    });
  }

 private:
  bool ends_at_fence_;
};

class BorrowedBuffer final : public Buffer {
 public:
  explicit BorrowedBuffer(cl_mem memory) : memory_(memory) {}

  cl_mem handle() const override { return memory_; }
  void write(std::span<const std::byte> /*bytes*/) override {
    refuse("a borrowed buffer is its owner's to write");
  }
  void read(std::span<std::byte> /*bytes*/) override { refuse("a borrowed buffer is its owner's to read"); }

 private:
  cl_mem memory_;
};

// Transfers go through the parent, so a driver that ignores the sub-buffer's origin is caught.
std::unique_ptr<Buffer> make_subbuffer(Transfers& transfers, std::size_t bytes) {
  const cl::CommandQueue& queue = transfers.queue();
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const cl_buffer_region region{device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8, bytes};
  if (region.origin + bytes > device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()) {
    throw Unsupported(
        fmt::format("the parent of a sub-buffer of {} bytes is past the device's allocation limit", bytes));
  }
  cl::Buffer parent(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, region.origin + bytes);
  const cl::Buffer part = parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  return std::make_unique<CopiedBuffer>(transfers, parent, part, region.origin);
}

}  // namespace

std::unique_ptr<Buffer> make_buffer(Transfers& transfers, Index bytes, Memory memory) {
  const cl::CommandQueue& queue = transfers.queue();
  const auto size = static_cast<std::size_t>(bytes);
  if (memory == Memory::host || memory == Memory::host_input)
    return std::make_unique<HostBackedBuffer>(transfers, memory == Memory::host_input);
  if (memory == Memory::subbuffer) return make_subbuffer(transfers, size);
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  if (memory == Memory::mapped) {
    return std::make_unique<MappedBuffer>(
        transfers, cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size));
  }
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, size);
  return std::make_unique<CopiedBuffer>(transfers, buffer, buffer, 0);
}

std::unique_ptr<Buffer> borrow_buffer(cl_mem memory) { return std::make_unique<BorrowedBuffer>(memory); }

}  // namespace opcts::gpu::opencl
