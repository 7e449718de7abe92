#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace opcts {

enum class DType : std::uint8_t { u8, s8, u16, s16, u32, s32, s64, f16, bf16, f32, qu8, qs8, qs16 };

/// An element's bit pattern, zero-extended.
using Bits = std::uint64_t;

struct DTypeTraits {
  std::string_view name;
  int bytes;
  bool is_signed;
  bool is_quantized;
  /// Significant bits of a float, the hidden one included; 0 for integers.
  int precision;
};

const DTypeTraits& traits(DType dtype);
inline std::string_view to_string(DType dtype) { return traits(dtype).name; }
inline int element_size(DType dtype) { return traits(dtype).bytes; }
inline bool is_float(DType dtype) { return traits(dtype).precision != 0; }
inline bool is_quantized(DType dtype) { return traits(dtype).is_quantized; }

/// The plain type with the same elements: u8 for qu8, and so on.
DType storage_type(DType dtype);

DType parse_dtype(std::string_view name);
std::vector<DType> all_dtypes();
std::vector<DType> float_dtypes();

/// Calls `visit(T{})` with the unsigned integer type as wide as `dtype`.
template <class Visit>
decltype(auto) visit_width(DType dtype, Visit visit) {
  const int bytes = element_size(dtype);
  if (bytes == 1) return visit(std::uint8_t{});
  if (bytes == 2) return visit(std::uint16_t{});
  if (bytes == 4) return visit(std::uint32_t{});
  return visit(std::uint64_t{});
}

}  // namespace opcts
