#include "opcts/validation/guarded_buffer.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "opcts/core/number.hpp"

namespace opcts::validation {
namespace {

// `written`, with the claimed padding on each side where it reaches the tensor's edge.
Box with_claimed_padding(const Box& written, const TensorSpec& spec) {
  const Box padded = grown(Box::whole(spec.info.shape), spec.claimed_padding);
  Box allowed = written;
  for (int axis = 0; axis < written.rank(); ++axis) {
    if (written.begin[axis] == 0) allowed.begin[axis] = padded.begin[axis];
    if (written.end[axis] == spec.info.shape[axis]) allowed.end[axis] = padded.end[axis];
  }
  return allowed;
}

// The coordinates that an element of the allocation would have, and whether it is one of the tensor's own.
std::pair<Dims, bool> locate(Index element, const TensorSpec& spec) {
  const Box whole = Box::whole(spec.info.shape);
  Dims at = grown(whole, spec.placement.padding).begin;
  Index rest = element - spec.placement.at(at);
  for (int axis = 0; axis < at.rank(); ++axis) {
    const Index stride = std::max<Index>(spec.placement.strides[axis], 1);
    const Index steps = rest >= 0 ? rest / stride : -ceil_div(-rest, stride);
    at[axis] += steps;
    rest -= steps * stride;
  }
  return {at, rest == 0 && whole.contains(at)};
}

}  // namespace

GuardedBuffer::GuardedBuffer(TensorSpec spec, Bits poison)
    : spec_(std::move(spec)),
      size_(round_up(spec_.placement.size * element_size(spec_.info.dtype), HostBuffer::alignment) +
            2 * guard_bytes),
      storage_(static_cast<std::byte*>(std::aligned_alloc(HostBuffer::alignment, 2 * size_))) {
  if (!storage_) throw std::bad_alloc();
  // What comes back starts as poison too, or a lost download could leave an earlier run's result there.
  fill_bits({storage_.get(), 2 * size_}, element_size(spec_.info.dtype), poison);
}

void GuardedBuffer::load(const Tensor& tensor, const Box& box) {
  scatter(tensor, box, spec_.placement, before().bytes.subspan(guard_bytes));
}

Tensor GuardedBuffer::result() const {
  return gather(spec_.info, spec_.placement, after().bytes.subspan(guard_bytes));
}

std::vector<Failure> GuardedBuffer::check_unchanged(const std::string& name) const {
  return find_changes(name, std::nullopt);
}

Box GuardedBuffer::writable(const Box& written) const {
  return written.empty() ? written : with_claimed_padding(written, spec_);
}

std::vector<Failure> GuardedBuffer::check_written_only(const std::string& name, const Box& written) const {
  return find_changes(name, writable(written));
}

std::vector<Failure> GuardedBuffer::find_changes(const std::string& name,
                                                 const std::optional<Box>& allowed) const {
  const DType dtype = spec_.info.dtype;
  const int width = element_size(dtype);
  const Placement& placement = spec_.placement;
  const std::byte* was = before().bytes.data() + guard_bytes;
  const std::byte* is = after().bytes.data() + guard_bytes;
  const Index first = -guard_bytes / width;
  const Index last = first + static_cast<Index>(size_) / width;

  std::vector<Failure> failures;
  const auto record = [&](Index element) {
    const auto [at, is_own] = locate(element, spec_);
    Check check = is_own ? Check::outside_window : Check::padding_written;
    if (!allowed) check = Check::input_changed;
    if (element < 0 || element >= placement.size) check = Check::guard_written;
    auto failure = std::ranges::find(failures, check, &Failure::check);
    if (failure == failures.end())
      failure = failures.insert(failure, {.check = check, .tensor = name, .checked = last - first});
    if (!failure->count(at)) return;
    failure->samples.push_back({at, format_element(dtype, load_bits(is, width, element)),
                                format_element(dtype, load_bits(was, width, element))});
  };

  // Allowed runs come in the order of memory, and the gaps between them must be as they were.
  Index checked_to = first;
  const auto skip_run = [&](Index begin, Index length) {
    if (begin > checked_to &&
        std::memcmp(was + checked_to * width, is + checked_to * width, (begin - checked_to) * width) != 0) {
      for (Index element = checked_to; element < begin; ++element) {
        if (load_bits(was, width, element) != load_bits(is, width, element)) record(element);
      }
    }
    checked_to = begin + length;
  };
  if (allowed && !allowed->empty() && placement.is_dense(allowed->extents())) {
    skip_run(placement.at(allowed->begin), allowed->volume());
  } else if (allowed) {
    const Index step = allowed->rank() == 0 ? 1 : placement.strides[allowed->rank() - 1];
    for_each_row(*allowed, [&](const Dims& at, Index length) {
      const Index begin = placement.at(at);
      if (step == 1) return skip_run(begin, length);
      for (Index i = 0; i < length; ++i) skip_run(begin + i * step, 1);
    });
  }
  skip_run(last, 0);
  return failures;
}

}  // namespace opcts::validation
