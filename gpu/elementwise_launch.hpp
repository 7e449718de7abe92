#pragma once

#include "opcts/gpu/portable.hpp"

// What the launches of elementwise kernels share.
namespace opcts::gpu {

/// A float tensor as it is, and an integer one as bits, whose sign the kernel learns from sign_bit_of().
View as_operand(const View& view);
/// 0 for an unsigned dtype, and for s64, whose sign needs no extending.
Bits sign_bit_of(DType dtype);
/// The words sign_bit and infinity, as order.h takes them.
Portable with_order(Portable launch, DType dtype);

/// The view at the rank of `shape`, with a stride of 0 wherever it broadcasts.
View stretched(View view, const Dims& shape);
/// A scalar, or a list that runs along the one axis of `spread` that is not 1, stretched to `shape`.
View stretched_list(View list, const Dims& spread, const Dims& shape);

/// The words least_low, least_high, most_low and most_high of two integers of `dtype`, as wide.h takes them.
void add_range(Portable& launch, DType dtype, Bits least, Bits most);

}  // namespace opcts::gpu
