#include "opcts/gpu/buffer_pool.hpp"

#include <algorithm>
#include <bit>

namespace opcts::gpu {
namespace {

constexpr Index smallest = 64 << 10;
constexpr Index largest_kept = 16 << 20;
constexpr Index most_idle_bytes = 128 << 20;

}  // namespace

BufferPool::Loan BufferPool::lend(Memory memory, Index bytes) {
  const Index roomy = static_cast<Index>(std::bit_ceil<std::uint64_t>(std::max(bytes, smallest)));
  const Kind kind{memory, roomy <= std::min(largest_kept, max_buffer_bytes_) ? roomy : bytes};
  auto idle = idle_.extract(kind);
  if (!idle) return {kind, driver_.allocate(kind.second, memory)};
  idle_bytes_ -= kind.second;
  return {kind, std::move(idle.mapped())};
}

void BufferPool::take_back(Loan loan) {
  const Index bytes = loan.kind.second;
  if (bytes > largest_kept) return;
  if (idle_bytes_ + bytes > most_idle_bytes) {
    // The cases have moved on to other sizes.
    idle_.clear();
    idle_bytes_ = 0;
  }
  idle_.emplace(loan.kind, std::move(loan.buffer));
  idle_bytes_ += bytes;
}

}  // namespace opcts::gpu
