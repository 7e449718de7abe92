#pragma once

#include <string_view>

#include "opcts/core/number.hpp"
#include "opcts/core/tensor.hpp"
#include "opcts/datasets/random.hpp"

// Data for operators that compute with each element.
namespace opcts::datasets {

/// In [0, 1).
inline double fraction(Random& random) { return static_cast<double>(random.bits() >> 11) * 0x1p-53; }

/// With a full mantissa and a size from 2^least up to 2^most, as many in each binade. Positive.
double sized(int least, int most, Random& random);
inline double with_random_sign(double size, Random& random) { return random.one_in(2) ? -size : size; }

/// Each element is `draw(element)`, rounded to the dtype.
template <class Draw>
Tensor drawn_tensor(const TensorInfo& info, Draw draw) {
  Tensor tensor(info);
  for (Index i = 0; i < tensor.size(); ++i) tensor.set_bits(i, encode(info.dtype, draw(i)));
  return tensor;
}

/// - real: floats of either sign from 1/16 to 16, and integers of every length
/// - special: the whole range, with its ends, NaNs, subnormals, and the places where activations bend,
///   saturate or overflow
/// - sweep: every bit pattern before any repeats, spread evenly over a wide dtype
Tensor number_fill(const TensorInfo& info, std::string_view fill, Random& random);

}  // namespace opcts::datasets
