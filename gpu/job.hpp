#pragma once

#include <vector>

#include "opcts/core/operands.hpp"
#include "opcts/gpu/target.hpp"

namespace opcts::gpu {

enum class Memory : std::uint8_t {
  copied,
  subbuffer,
  mapped,
  /// From the start of a page.
  host,
  /// Up to the end of a page, where the inputs of a case with memory=host lie.
  host_input,
};
enum class Build : std::uint8_t { normal, unoptimized, constants, half };

/// A case's driver keys.
struct DriverKeys {
  Memory memory = Memory::copied;
  Build build = Build::normal;
  /// The dimension that holds a portable kernel's groups; -1 for auto.
  int grid = -1;
  Index work_offset = 0;
  /// 0 for auto.
  Index local = 0;

  static DriverKeys from(const Case& test);
};

/// How a kernel sees a buffer. A plan may change any field: a stride of 0 broadcasts, permuted strides
/// transpose. Everything counts elements.
struct View {
  /// Among the inputs, outputs, scratch and tables, in that order.
  int buffer = 0;
  /// Never a quantized type: its storage type stands for it.
  DType dtype = DType::f32;
  Layout layout = Layout::nchw;
  Dims shape;
  Dims strides;
  Index offset = 0;

  int width() const { return element_size(dtype); }
  /// The same elements as integers, so that one program serves every dtype of a width and changes no bit.
  View bits() const;
  /// With a rank-4 tensor's axes in the order N, C, H, W.
  View nchw() const;
  /// Only the elements of `box`.
  View part(const Box& box) const;
};

/// A legal case on its way to a device: all that a variant plans from.
struct Job {
  Case test;
  const Target* target = nullptr;
  DriverKeys keys;
  std::vector<TensorSpec> inputs;
  std::vector<TensorSpec> outputs;
  std::vector<TensorSpec> scratches;
  std::vector<Tensor> tables;

  View input(int index = 0) const;
  View output(int index = 0) const;
  View scratch(int index = 0) const;
  View table(int index = 0) const;

  /// Whether a tensor is too large for a 32-bit index_t.
  bool needs_wide_indices() const;
};

}  // namespace opcts::gpu
