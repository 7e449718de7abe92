#pragma once

// Data for sums of products. docs/tolerances.md says what each fill exposes.

#include "opcts/core/sliding.hpp"
#include "opcts/datasets/dataset.hpp"

namespace opcts::datasets {

/// Makes the operands of sums of up to `terms` products, for the request's fill.
class SumFill {
 public:
  /// `multiplier` takes a quantized sum to the output's steps. The data is sized so that results spread over
  /// the output's range and seldom saturate.
  SumFill(const FillRequest& request, Index terms, double multiplier = 1);

  /// The operand that holds the subnormals, or the infinities and NaNs, in those fills.
  Tensor first_factor(const TensorInfo& info);
  Tensor factor(const TensorInfo& info);
  Tensor bias(const TensorInfo& info);

  /// If so, the caller zeroes all but one term of each sum.
  bool is_impulse() const { return fill_ == "impulse"; }

 private:
  Tensor integers(const TensorInfo& info, Index least, Index most);
  Tensor full_mantissas(const TensorInfo& info, bool subnormal);

  const std::string& fill_;
  Random& random_;
  Index terms_;
  double multiplier_;
};

/// Taps (ky, kx) of which no two ever fall on one position, and one falls on every position that any tap can.
std::vector<Size2> taps_that_never_meet(const Sliding& sliding, Random& random);

}  // namespace opcts::datasets
