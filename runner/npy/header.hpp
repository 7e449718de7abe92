#pragma once

#include <bit>
#include <istream>
#include <optional>
#include <string>

#include "opcts/core/dims.hpp"
#include "opcts/core/dtype.hpp"

namespace opcts::npy {

constexpr Index max_header_bytes = 1 << 16;

/// A NumPy type that holds plain numbers.
struct ElementType {
  /// NumPy's letter: b, i, u, f, or V, which is how it saves the bfloat16 of ml_dtypes.
  char kind = 'f';
  int bytes = 4;

  /// bf16 is stored as the uint16 of its bits, and a quantized type as its integers.
  static ElementType storing(DType dtype);
  /// Nothing for bool, uint64 and float64.
  std::optional<DType> dtype() const;
  /// As NumPy prints it.
  std::string name() const;

  bool operator==(const ElementType&) const = default;
};

constexpr ElementType float64{'f', 8};

struct Header {
  ElementType type;
  Dims shape;
  std::endian byte_order = std::endian::native;
  bool fortran_order = false;

  Index data_bytes() const { return checked_mul(shape.product(), type.bytes); }
};

/// Reads format versions 1 to 3, and leaves `file` at the first element.
Header read_header(std::istream& file);

/// The bytes of a version 1 file up to the first element.
std::string format_header(const Header& header);

}  // namespace opcts::npy
