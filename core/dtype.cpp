#include "opcts/core/dtype.hpp"

#include <array>
#include <string>

#include "opcts/core/text.hpp"

namespace opcts {
namespace {

constexpr std::array<DTypeTraits, 13> dtype_table{{
    {"u8", 1, false, false, 0},
    {"s8", 1, true, false, 0},
    {"u16", 2, false, false, 0},
    {"s16", 2, true, false, 0},
    {"u32", 4, false, false, 0},
    {"s32", 4, true, false, 0},
    {"s64", 8, true, false, 0},
    {"f16", 2, true, false, 11},
    {"bf16", 2, true, false, 8},
    {"f32", 4, true, false, 24},
    {"qu8", 1, false, true, 0},
    {"qs8", 1, true, true, 0},
    {"qs16", 2, true, true, 0},
}};

}  // namespace

const DTypeTraits& traits(DType dtype) { return dtype_table[static_cast<std::size_t>(dtype)]; }

DType storage_type(DType dtype) {
  return is_quantized(dtype) ? parse_dtype(to_string(dtype).substr(1)) : dtype;
}

DType parse_dtype(std::string_view name) {
  for (std::size_t i = 0; i < dtype_table.size(); ++i) {
    if (dtype_table[i].name == name) return static_cast<DType>(i);
  }
  std::vector<std::string> names;
  for (const DType dtype : all_dtypes()) names.emplace_back(to_string(dtype));
  refuse_unknown("dtype", name, names);
}

std::vector<DType> all_dtypes() {
  std::vector<DType> all;
  for (std::size_t i = 0; i < dtype_table.size(); ++i) all.push_back(static_cast<DType>(i));
  return all;
}

std::vector<DType> float_dtypes() { return {DType::f16, DType::bf16, DType::f32}; }

}  // namespace opcts
