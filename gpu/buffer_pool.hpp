#pragma once

#include <map>

#include "opcts/gpu/driver.hpp"

namespace opcts::gpu {

/// Buffers that go from one operation to the next: a new one costs more than a small case's whole run.
class BufferPool {
 public:
  /// The kind of memory, and the capacity in bytes.
  using Kind = std::pair<Memory, Index>;
  struct Loan {
    Kind kind;
    std::unique_ptr<DeviceBuffer> buffer;
  };

  BufferPool(Driver& driver, Index max_buffer_bytes) : driver_(driver), max_buffer_bytes_(max_buffer_bytes) {}

  Loan lend(Memory memory, Index bytes);
  void take_back(Loan loan);

 private:
  Driver& driver_;
  Index max_buffer_bytes_;
  std::multimap<Kind, std::unique_ptr<DeviceBuffer>> idle_;
  Index idle_bytes_ = 0;
};

}  // namespace opcts::gpu
