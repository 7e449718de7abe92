#pragma once

#include <span>
#include <string>

#include "opcts/core/dtype.hpp"

// Elements as numbers. A quantized element counts as its stored integer.
namespace opcts {

/// Exact, except for an s64 beyond 2^53.
double decode(DType dtype, Bits bits);

/// The nearest value of `dtype`, ties to even. Integers saturate, and floats overflow to infinity.
double round_to(DType dtype, double value);

/// The bits of `round_to(dtype, value)`.
Bits encode(DType dtype, double value);

/// The same for whole arrays, several times faster.
void decode_all(DType dtype, std::span<const std::byte> elements, std::span<double> values);
void encode_all(DType dtype, std::span<const double> values, std::span<std::byte> elements);

/// The distance between neighbouring values of `dtype` at the magnitude of `value`.
double spacing(DType dtype, double value);

inline Bits all_bits(DType dtype) { return ~Bits{0} >> (64 - 8 * element_size(dtype)); }
inline Bits top_bit(DType dtype) { return Bits{1} << (8 * element_size(dtype) - 1); }

/// The ends of the order: the infinities for a float.
Bits lowest_bits(DType dtype);
Bits highest_bits(DType dtype);

/// "-3", or "1.5 (0x3e00)" for a float.
std::string format_element(DType dtype, Bits bits);

}  // namespace opcts
