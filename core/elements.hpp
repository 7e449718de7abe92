#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "opcts/core/dims.hpp"
#include "opcts/core/dtype.hpp"

// Access to aligned arrays of elements that are 1, 2, 4 or 8 bytes wide.
namespace opcts {

inline Bits load_bits(const std::byte* array, int width, Index index) {
  if (width == 1) return reinterpret_cast<const std::uint8_t*>(array)[index];
  if (width == 2) return reinterpret_cast<const std::uint16_t*>(array)[index];
  if (width == 4) return reinterpret_cast<const std::uint32_t*>(array)[index];
  return reinterpret_cast<const std::uint64_t*>(array)[index];
}

inline void store_bits(std::byte* array, int width, Index index, Bits value) {
  if (width == 1) reinterpret_cast<std::uint8_t*>(array)[index] = static_cast<std::uint8_t>(value);
  if (width == 2) reinterpret_cast<std::uint16_t*>(array)[index] = static_cast<std::uint16_t>(value);
  if (width == 4) reinterpret_cast<std::uint32_t*>(array)[index] = static_cast<std::uint32_t>(value);
  if (width == 8) reinterpret_cast<std::uint64_t*>(array)[index] = value;
}

void fill_bits(std::span<std::byte> array, int width, Bits value);

}  // namespace opcts
