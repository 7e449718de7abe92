#pragma once

#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "opcts/core/backend.hpp"
#include "opcts/validation/failure.hpp"

namespace opcts::validation {

/// A tensor's allocation between two guard bands, as it was before a run and as it came back.
class GuardedBuffer {
 public:
  static constexpr Index guard_bytes = 512;

  /// Everything starts as `poison`.
  GuardedBuffer(TensorSpec spec, Bits poison);

  const TensorSpec& spec() const { return spec_; }
  HostBuffer before() const { return {{storage_.get(), size_}, guard_bytes}; }
  HostBuffer after() const { return {{storage_.get() + size_, size_}, guard_bytes}; }

  /// Puts `box` of `tensor` into the state before the run.
  void load(const Tensor& tensor, const Box& box);
  /// The tensor as it came back.
  Tensor result() const;

  /// An input must come back as it was, to the last byte.
  std::vector<Failure> check_unchanged(const std::string& name) const;
  /// `written`, with the claimed padding that borders on it.
  Box writable(const Box& written) const;
  /// An output may change only there.
  std::vector<Failure> check_written_only(const std::string& name, const Box& written) const;

 private:
  struct Free {
    void operator()(std::byte* bytes) const { std::free(bytes); }
  };

  std::vector<Failure> find_changes(const std::string& name, const std::optional<Box>& allowed) const;

  TensorSpec spec_;
  std::size_t size_;
  std::unique_ptr<std::byte, Free> storage_;
};

}  // namespace opcts::validation
