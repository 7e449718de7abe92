#pragma once

#include "opcts/core/case.hpp"

namespace opcts {

/// An operand of a matrix product as a batch of matrices, after its transposition. A vector is one row on
/// the left and one column on the right.
struct Matrices {
  Dims batch;
  Index rows = 1;
  Index columns = 1;
};

/// matmul and gemm: alpha · input × weights + beta · bias. Only gemm has keys for the scales and the bias.
struct Matmul {
  /// Each swaps an operand's last two axes.
  bool transpose_input = false;
  bool transpose_weights = false;
  float alpha = 1;
  /// With 0 the bias is not read.
  float beta = 1;
  /// For quantized types.
  Quantization output_quantization;
  /// For quantized types: the output holds the sums as s32.
  bool raw = false;

  static Matmul from(const Case& test);

  /// As NumPy's matmul, but two vectors give the shape [1]. `bias` broadcasts to one matrix, or is null.
  TensorInfo output(const TensorInfo& input, const TensorInfo& weights, const TensorInfo* bias) const;

  Matrices left(const Dims& input) const;
  Matrices right(const Dims& weights) const;
  /// Refuses operands that do not fit together.
  Matrices product(const Dims& input, const Dims& weights) const;
};

}  // namespace opcts
