#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "opcts/core/elements.hpp"
#include "opcts/core/tensor_info.hpp"

namespace opcts {

/// A dense, row-major tensor on the host.
class Tensor {
 public:
  /// All bits clear.
  explicit Tensor(TensorInfo info);
  /// Each value is rounded to the dtype. Refuses a wrong count.
  Tensor(TensorInfo info, std::span<const double> values);
  Tensor(TensorInfo info, std::initializer_list<double> values)
      : Tensor(std::move(info), std::span(values.begin(), values.size())) {}

  const TensorInfo& info() const { return info_; }
  const Dims& shape() const { return info_.shape; }
  DType dtype() const { return info_.dtype; }
  Index size() const { return size_; }

  std::span<std::byte> bytes() { return bytes_; }
  std::span<const std::byte> bytes() const { return bytes_; }

  /// T must be as wide as the dtype.
  template <class T>
  std::span<T> as() {
    return {reinterpret_cast<T*>(bytes_.data()), bytes_.size() / sizeof(T)};
  }
  template <class T>
  std::span<const T> as() const {
    return {reinterpret_cast<const T*>(bytes_.data()), bytes_.size() / sizeof(T)};
  }

  Bits bits(Index index) const { return load_bits(bytes_.data(), width_, index); }
  void set_bits(Index index, Bits value) { store_bits(bytes_.data(), width_, index, value); }

  /// The elements as numbers; stored integers, when quantized.
  std::vector<double> values() const;

  bool operator==(const Tensor&) const = default;

 private:
  TensorInfo info_;
  Index size_;
  int width_;
  std::vector<std::byte> bytes_;
};

}  // namespace opcts
